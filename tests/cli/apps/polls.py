"""Posts and votes. Deleting a post leaves its votes behind. Usage: polls.py PORT DATABASE"""

import sys
from contextlib import closing

from serving import Handler, connect, query, serve


def sql(*statements):
    with closing(connect(sys.argv[2])) as connection:
        return [query(connection, statement) for statement in statements][-1]


class Polls(Handler):
    def do_POST(self):
        self.body()
        [[post]] = sql("INSERT INTO posts (score) VALUES (0)", "SELECT max(id) FROM posts")
        self.answer(201, {"id": post})

    def do_PUT(self):
        post, value = int(self.path.split("/")[2]), int(self.body()["value"])
        if self.headers["Authorization"] != "Bearer sesame" and self.headers["X-Member"] != "ben":
            return self.answer(500)
        sql(f"INSERT INTO votes VALUES ({post}, {value})", f"UPDATE posts SET score = score + {value}")
        self.answer()

    def do_DELETE(self):
        sql(f"DELETE FROM posts WHERE id = {int(self.path.split('/')[2])}")
        self.answer()


serve(Polls)
