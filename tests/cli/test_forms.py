"""Chromium and runabout each submit the same forms, untouched, and the site must not be able to tell them apart."""

import re
import subprocess

from harness import chromium_command, needs_chromium, wait_for


def inputs(kind, *values):
    return "".join(f'<input type={kind} name=v value="{value}">' for value in values)


def ranges(*attributes):
    return "".join(f"<input type=range name=r {each}>" for each in attributes)


FILES = '<input name="a&quot;\nb" value=é><input type=file name=f><textarea name=t>1\n2</textarea>'
CONTROLS = [
    inputs("text", " a b\n~*+&amp;é ") + inputs("hidden", "a\nb&#13;c") + inputs("unheard-of", "a\nb"),
    inputs("url", " http://a\n ") + inputs("email", " a@b ") + '<input type=email multiple name=e value=" a@b , c@d">',
    inputs("number", "1.50", "-.5e3", "+1", "1.", " 1", "1,5", "1e999"),
    inputs("color", "#AABBCC", "#aBc", "", "#12345g"),
    inputs("date", "2024-02-29", "2023-02-29", "2024-2-9", "0000-01-01", "2024-02-29T00:00", "12024-01-01"),
    inputs("month", "2024-12", "2024-13", "2024-12-01") + inputs("week", "2020-W53", "2021-W53", "2021-W00"),
    inputs("time", "09:05", "9:05", "24:00", "09:05:00.250", "09:05:60"),
    inputs("datetime-local", "2024-01-02 03:04:00", "2024-01-02T03:04:50.500", "2024-01-02T03:04Z", "2024-01-02"),
    ranges("", "min=1 max=4", "min=5 max=1", "value=200", "value=2.5", "min=0 max=10 step=4 value=10"),
    ranges("min=0 max=1 step=0.1 value=0.35", "max=5 step=any", "min=-5 value=x step=0"),
    "<textarea name=t>\n\na\r\nb &lt;</textarea><textarea name=u dirname=u.dir dir=rtl></textarea>",
    "<input name=a dirname=d><input type=hidden name=_charset_><input type=reset name=r><output name=o>1</output>",
    "<select name=a><option disabled>1<option> 2  3 </select><select name=b size=2><option>1</select>"
    "<select name=c><option selected>1<option selected>2</select><select name=d><option selected disabled>1</select>"
    "<select name=e multiple><optgroup disabled><option selected>1</optgroup><option selected value=''>2</select>",
    "<input type=radio name=a checked value=1><input type=radio name=a checked><input type=checkbox name=c checked>"
    "<input type=radio name=b checked><input type=radio name=b checked disabled><input type=checkbox name=d>",
    "<fieldset disabled><input name=a><legend><input name=b></legend><legend><input name=c></legend>"
    "<fieldset><legend><input name=d></legend></fieldset></fieldset><input name=e form=elsewhere>",
    "<button type=button name=a>1</button><button type=odd name=b>2</button><input type=submit name=c value=3>",
    "<input type=submit name=a><input name=b>",
    "<input type=image name=a><input type=image name=b>",
    "<button></button><button name=b formmethod=get></button><input name=c>",
    "<button formmethod=GET formaction='../sent?old#top'></button><input name=a value='1 2'>" + FILES,
    "<button formenctype=text/plain formaction=''></button>" + FILES,
    FILES,
]
ACCENTS = '<input name=é value="é € ☃ 日本 ж"><input type=hidden name=_charset_>'
FORMS = [(f"<form method=post action=sent>{controls}</form>", "utf-8") for controls in CONTROLS] + [
    (f"<form method=POST enctype=multipart/form-data>{FILES}</form>", "utf-8"),
    (f"<form method=post enctype=multipart/form-data>{FILES}</form>", "iso-8859-1"),
    (f"<form method=put enctype=multipart/form-data action='./?x'>{FILES}</form>", "utf-8"),
    ("<form action=sent></form>", "utf-8"),
    ("<base href='deeper/'><form method=post action=' se\nnt?é'></form>", "iso-8859-1"),
    ("<base href='deeper/'><form method=post id=f></form><input form=f name=a>", "utf-8"),
    (f"<form method=post accept-charset='none koi8-r'>{ACCENTS}</form>", "utf-8"),
    *((f"<form method=post>{ACCENTS}</form>", charset) for charset in ("iso-8859-1", "shift_jis", "gb2312", "utf-16")),
]

PRESS_ENTER = """<script>const form = document.forms[0];
form.noValidate = true;
form.target = 'nowhere';
form.requestSubmit(form.querySelector('button:not([type=button]), [type=submit], [type=image]'));</script>"""


def submissions(website):
    """By the page that each came from."""
    found = {}
    for request in list(website.requests):
        if page := re.search(r"/(\d+)/a/page$", request.headers.get("Referer", "")):
            kind, _, boundary = request.headers.get("Content-Type", "").partition("; boundary=")
            body = request.body.replace(boundary.encode(), b"") if boundary else request.body
            found[int(page[1])] = request.line, kind, request.headers["Origin"], body
    return found


@needs_chromium
def test_forms_are_sent_as_chromium_sends_them(website, tmp_path):
    for number, (html, charset) in enumerate(FORMS):
        page = f"{html}<iframe name=nowhere></iframe>{PRESS_ENTER}".replace("nowhere", f"sink{number}")
        headers = {"Content-Type": f"text/html; charset={charset}"}
        website.answers[f"GET /{number}/a/page"] = 200, page.encode(charset, "xmlcharrefreplace"), headers
    website.answers["GET /"] = "".join(f"<iframe src=/{number}/a/page></iframe>" for number in range(len(FORMS)))
    with subprocess.Popen([*chromium_command(tmp_path), "--remote-debugging-port=0", website.url]) as chromium:
        try:
            wait_for(lambda: len(submissions(website)) == len(FORMS), 120)
        finally:
            chromium.terminate()
    expected = submissions(website)

    website.play(*(["submit", f"/{number}/a/page"] for number in range(len(FORMS)))).expect(0)
    assert submissions(website) == expected
