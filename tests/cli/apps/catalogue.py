"""Products, and a search index that queued jobs keep up.

`catalogue.py PORT DATABASE` serves. In place of the port, `work` does one job, and `sell` sells product 1.
Removals jump the queue, so the job that indexes a product can come after the one that removes it.
"""

import sys
from contextlib import closing
from threading import Timer

from serving import Handler, connect, query, serve


def work(db):
    for job, kind, product in query(db, "SELECT id, kind, product FROM jobs ORDER BY kind DESC, id LIMIT 1"):
        query(db, f"DELETE FROM entries WHERE product = {product}")
        if kind == "index":
            query(db, f"INSERT INTO entries VALUES ({product})")
        query(db, f"DELETE FROM jobs WHERE id = {job}")


def sell(db):
    [[sold]] = query(db, "SELECT sold FROM products WHERE id = 1")
    query(db, f"UPDATE products SET sold = {sold + 1} WHERE id = 1")
    print("sold")


def reserve(db):
    query(db, "UPDATE products SET sold = -1")
    Timer(0.5, lambda: query(connect(sys.argv[2]), "UPDATE products SET sold = 1")).start()


CHANGES = {"index": "INSERT INTO products VALUES ({}, 0)", "remove": "DELETE FROM products WHERE id = {}"}


class Catalogue(Handler):
    def do_POST(self):
        _, action, product = self.path.split("/")
        with closing(connect(sys.argv[2])) as db:
            if action in CHANGES:
                query(db, CHANGES[action].format(int(product)))
                query(db, f"INSERT INTO jobs SELECT coalesce(max(id), 0) + 1, '{action}', {int(product)} FROM jobs")
            else:
                {"sell": sell, "reserve": reserve}[action](db)
        self.answer()


if sys.argv[1].isdigit():
    serve(Catalogue)
else:
    {"work": work, "sell": sell}[sys.argv[1]](connect(sys.argv[2]))
