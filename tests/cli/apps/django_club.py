"""A club with seats, on Django's own login, sessions and CSRF checks.

Its planted bug: leaving frees a seat even for someone who had none.
Usage: django_club.py PORT DATABASE [CERTIFICATE]. With the port 0 it only adds Django's tables and two users.
"""

import ssl
import sys
from wsgiref.simple_server import make_server

import django
from django import forms
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

port, database, *certificate = sys.argv[1:]
PAGES = {
    "registration/login.html": '<form method="post">{% csrf_token %}{{ form }}<button>Log in</button></form>',
    "board.html": """<h1>{{ title }}</h1><a href="?tab=seats">Seats</a><p id="tab">{{ tab }}</p>
<form id="seat" method="post">{% csrf_token %}
<button name="do" value="join">Join</button><button id="leave" name="do" value="leave">Leave</button></form>
<form id="edit" method="post" enctype="multipart/form-data">{% csrf_token %}{{ form }}</form>""",
}
settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    CSRF_COOKIE_SECURE=bool(certificate),
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
    DEFAULT_CHARSET="iso-8859-1",
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions"],
    LOGIN_REDIRECT_URL="/club/board",
    LOGIN_URL="/club/login",
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],  # the default is slow on purpose
    ROOT_URLCONF=__name__,
    SECRET_KEY="only for tests",
    SESSION_COOKIE_SECURE=bool(certificate),
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "OPTIONS": {"loaders": [("django.template.loaders.locmem.Loader", PAGES)]},
        }
    ],
)
django.setup()

from django.contrib.auth import decorators, models, views  # noqa: E402 (they need the settings)


class ClubForm(forms.Form):
    title = forms.CharField()
    poster = forms.FileField(required=False)


def sql(statement, *values):
    cursor = connection.cursor()
    cursor.execute(statement, values)
    return cursor


@decorators.login_required
def board(request):
    action = request.POST.get("do")
    form = ClubForm(request.POST, request.FILES)
    if request.method == "GET":
        [title] = sql("SELECT title FROM clubs").fetchone()
        shown = {"title": title, "tab": request.GET.get("tab"), "form": ClubForm(initial={"title": title})}
        return render(request, "board.html", shown)
    if action == "join":
        if not sql("INSERT OR IGNORE INTO seats VALUES (%s)", request.user.username).rowcount:
            return HttpResponse(status=409)
        sql("UPDATE clubs SET taken = taken + 1")
    elif action == "leave":
        sql("DELETE FROM seats WHERE name = %s", request.user.username)
        sql("UPDATE clubs SET taken = taken - 1")
    elif form.is_valid():
        poster = form.cleaned_data["poster"]
        sql("UPDATE clubs SET title = %s, poster_size = %s", form.cleaned_data["title"], poster.size if poster else 0)
    else:
        return HttpResponse(status=400)
    return redirect(board)


urlpatterns = [path("club/login", views.LoginView.as_view()), path("club/board", board)]

if port == "0":
    call_command("migrate", verbosity=0)
    for name in ("ana", "ben"):
        models.User.objects.create_user(name, password=f"{name}-password")
    sys.exit()

server = make_server("127.0.0.1", int(port), get_wsgi_application())
if certificate:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.base_environ["HTTPS"] = "on"
server.serve_forever()
