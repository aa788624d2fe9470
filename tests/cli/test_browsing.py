"""Headers, links, redirects and encodings, as a browser has them."""

import gzip
import zlib

import pytest
from website import redirect

FORM = "<form method=post><input name=a value=1></form>"
LOGIN = "<form method=post><input name=user><input name=word type=password></form>"


def told(request):
    return [request.headers.get(name, "").split(",")[0] for name in ("Accept", "Origin", "Referer")]


def test_a_form_says_where_it_comes_from_and_a_redirect_no_longer_has_an_origin(website):
    url = website.url
    website.answers = {"GET /new?x=1": FORM, "POST /old": redirect("/done")}
    website.play(["post", "/api"], ["submit", "/new?x=1"], ["post_form", "/f"], ["follow", "/old"]).expect(0)
    assert [told(request) for request in website.requests] == [
        ["*/*", url, url + "/"],
        ["text/html", "", ""],
        ["text/html", url, url + "/new?x=1"],
        ["text/html", url, url + "/new?x=1"],
        ["*/*", url, url + "/new?x=1"],
        ["*/*", "", ""],
    ]


def test_an_api_client_is_not_sent_html_and_an_actors_headers_count(website):
    website.play(["post_form", "/f"], actor="robot").expect(0)
    assert told(website.requests[0])[0] == "*/*"
    website.play(["post_form", "/f"], actor="tenant").expect(0)
    assert told(website.requests[0]) == ["text/csv", "http://shop.test", "http://shop.test/"]


@pytest.mark.parametrize(
    "reference, target",
    [("/app/posts/1", "/app/posts/1"), ("/other", "/other"), ("1", "/app/posts/1"), ("../?a=1#top", "/app/?a=1")],
)
def test_a_location_or_a_link_is_resolved_against_its_page(website, reference, target):
    website.answers = {"GET /app/posts/new": (201, f'<a href="{reference}">', {"Location": reference})}
    for move in (["header", "Location"], ["link", "a"], ["last link", "a"]):
        website.play(["get", "/posts/new"], move, base="/app").expect(0)
        assert website.lines == ["GET /app/posts/new", "GET " + target]


def test_a_link_heeds_the_base_and_is_followed_as_a_page(website):
    website.answers = {"GET /a": '<base href="/b/"><a href="c"></a><a href="mailto:x"></a>'}
    website.play(["get", "/a"], ["link", "a"]).expect(0)
    assert (website.lines[1], told(website.requests[1])) == ("GET /b/c", ["text/html", "", website.url + "/a"])
    website.play(["get", "/a"], ["last link", "a"]).expect(0)
    assert website.lines[1] == "GET /b/c"
    assert "mailto:x" in website.play(["get", "/a"], ["link", "[href^=mail]"]).failure["message"]


def test_only_a_path_that_the_app_gave_keeps_its_base(website):
    website.answers = {"GET /wiki/wiki/Main": '<a href="/wiki/wiki/Main"></a><a id=p href="/wiki/posts/1"></a>'}
    website.play(["get", "/wiki/Main"], ["kept", "#p"], ["get", "/wiki/Main"], base="/wiki").expect(0)
    assert website.lines == ["GET /wiki/wiki/Main", "GET /wiki/posts/1/edit", "GET /wiki/wiki/Main"]


@pytest.mark.parametrize(
    "move, line, path",
    [(["submit", "/a"], "GET /a", "/b"), (["follow", "/a"], "POST /a", "/b"), (["post", "/a"], "POST /a", "/a")],
)
def test_a_redirect_to_another_name_is_a_matter_of_settings(website, move, line, path):
    other = f"http://localhost:{website.server_port}"
    website.answers = {line: redirect(other + path, 301)}
    assert f"--base-url {other}" in website.play(move).expect(2).err
    assert website.lines == [line]


def test_a_login_page_on_another_origin_is_too(website):
    website.answers = {"GET /login": redirect(website.url.replace("http", "https") + "/login")}
    assert "--base-url https://" in website.play(["get", "/"], actor="ana").expect(2).err


def test_an_empty_upload_is_one_in_the_curl_script_too(website, runabout):
    form = "<form method=post enctype=multipart/form-data><input type=file name=f></form>"
    website.answers = {"GET /": form, "POST /": (500, "", {})}
    website.play(["submit", "/"]).expect(1)
    runabout("report", (runabout.folder / "report.json").rename(runabout.folder / "run.json"), "--curl=run.sh")
    website.requests.clear()
    runabout.shell("bash run.sh")
    assert b'name="f"; filename=""\r\n' in website.requests[1].body


def test_a_redirect_that_nobody_follows_may_use_another_name(website):
    website.answers = {"POST /a": redirect(f"http://localhost:{website.server_port}/b")}
    website.play(["post", "/a"]).expect(0)


@pytest.mark.parametrize("there, works", [("the inbox", True), (LOGIN, False)])
def test_a_login_that_comes_back_to_its_path_is_judged_by_the_page_there(website, there, works):
    website.answers = {"GET /?do=in": LOGIN, "POST /?do=in": redirect("?do=next"), "GET /?do=next": there}
    website.answers["GET /?do=mail"] = redirect("/?do=sent")  # which is no bounce to the login
    done = website.play(["get", "/?do=mail"], actor="ana", login="/?do=in")
    assert (done.code == 0, "could not log in" in done.out + done.err) == (works, not works)
    assert not works or website.lines.count("POST /?do=in") == 1


def test_a_password_in_another_charset_stays_secret(website):
    website.answers = {"GET /login": (200, LOGIN, {"Content-Type": "text/html; charset=latin1"})}
    website.answers["GET /broken"] = (500, "", {})
    done = website.play(["get", "/broken"], actor="ana").expect(1)
    assert website.requests[1].body == b"user=ana&word=s%E9same+ouvre-toi"
    assert "user=ana" in str(done.report) and "ouvre" not in done.out + str(done.report)


@pytest.mark.parametrize(
    "body, content_type",
    [
        ("<p>Да".encode("koi8-r"), 'text/html; charset="KOI8-R"'),
        ("<meta charset=windows-1251><p>Да".encode("cp1251"), "text/html"),
        ("<meta charset=windows-1251><p>Да".encode(), "text/html;charset=utf8"),
        ("<!-- <meta charset=koi8-r> --><p>Да".encode(), "text/html; charset=none"),
        ("<p>Да".encode("utf-16"), "text/html; charset=latin1"),
    ],
)
def test_a_page_is_read_in_its_charset(website, body, content_type):
    website.answers = {"GET /": (200, body, {"Content-Type": content_type})}
    website.play(["get", "/"], ["shows", "Да"]).expect(0)


LONG = b"<p>" + b"a" * 40000
BROTLI = bytes.fromhex("1b429cf8a5797cc2e0c4698140fe24001b")
ZSTD = bytes.fromhex("28b52ffd60439b650000203c703e6101003c1c1d1001")
PACKED = {
    "gzip": gzip.compress(LONG),
    "Deflate": zlib.compress(LONG),
    "deflate": zlib.compress(LONG)[2:-4],
    "br": BROTLI,
    "zstd": ZSTD,
    "br, gzip": gzip.compress(BROTLI),
    "UTF-8": LONG,
}


@pytest.mark.parametrize("coding", PACKED)
def test_a_body_is_unpacked_if_its_encoding_is_known(website, coding):
    website.answers = {"GET /": (200, PACKED[coding], {"Content-Encoding": coding})}
    website.play(["get", "/"], ["shows", "a" * 40000]).expect(0)


@pytest.mark.parametrize("coding", ["gzip", "br", "zstd"])
def test_a_body_that_is_cut_short_fails_the_step(website, coding):
    website.answers = {"GET /": (200, PACKED[coding][:-3], {"Content-Encoding": coding})}
    assert "Content-Encoding" in website.play(["get", "/"]).failure["message"]


def test_a_body_is_unpacked_only_up_to_the_limit(website):
    website.answers = {"GET /": (200, gzip.compress(bytes(65 << 20), 1), {"Content-Encoding": "gzip"})}
    assert "limit of 64 MiB" in website.play(["get", "/"]).failure["message"]
