"""Tells the time: its own, or that of the header X-Runabout-Time, or its own plus an offset that was posted."""

import time
from datetime import datetime

from serving import Handler, serve

offset = 0


class Almanac(Handler):
    def do_GET(self):
        time.sleep(0.001)  # libfaketime alone makes this fail
        told = self.headers.get("X-Runabout-Time")
        now = datetime.fromisoformat(told).timestamp() if told else time.time() + offset
        headers = {"Set-Cookie": "visit=1; Max-Age=3600"} if self.path == "/visit" else {}
        self.answer(value={"now": int(now), "remembered": "Cookie" in self.headers}, headers=headers)

    def do_POST(self):
        global offset
        offset = self.body()["offset"]
        self.answer()


serve(Almanac)
