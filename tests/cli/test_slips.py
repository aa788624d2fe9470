"""Mistakes that C++ would let through are right, or are refused with what to write instead."""

import shutil

import pytest

pytestmark = pytest.mark.usefixtures("private_cache")

OPENING = """#include <runabout/runabout.hpp>
#include <optional>
using namespace runabout;
"""


@pytest.fixture
def play(runabout, website):
    """Writes the source, unless it is None, and plays the journey of that name."""

    def run(source, name="j", **env):
        if source:
            (runabout.folder / "j.cpp").write_text(OPENING + source)
        flags = ["--base-url", website.url, "--reset=none", "--shuffles=0"]
        return runabout("run", "j.cpp", "--journey", name, *flags, env=env)

    return run


def in_a_step(statements, name="j"):
    return f'RUNABOUT_JOURNEY("{name}", j) {{ j.step("s").act([](Context& ctx) {{ {statements} }}); }}\n'


@pytest.mark.parametrize(
    "statement",
    [
        'ctx.guest().get("/posts/" + ctx.random_int(1, 3));',
        'ctx.remember("title", (ctx.random_bool() ? "été " : "naïve ") + ctx.pick({1, 2}));',
    ],
)
def test_a_literal_plus_a_number_is_refused_each_time(play, statement):
    for source in (in_a_step(statement), None):
        message = play(source).expect(2).error["message"]
        assert "std::to_string" in message and "j.cpp:4: " in message and statement in message


@pytest.mark.skipif(not shutil.which("clang++-19"), reason="there is no clang")
def test_clang_refuses_it_too(play):
    done = play(in_a_step('ctx.guest().get("/posts/" + ctx.random_int(1, 3));'), CXX="clang++-19")
    assert "does not append to the string" in done.expect(2).err and "dump-tree" not in done.err


def test_each_of_these_is_a_compile_error_that_says_what_to_write(play):
    source = """RUNABOUT_JOURNEY("j", j) {
      int limit = 3;
      j.step("a").act([&](Context& ctx) { ctx.random_int(1, limit); });
      j.invariant("b", [](Context& ctx) { return ctx.has("c"); });
      auto copy = j.step("d");
      j.step("e").act([](Context& ctx) { ctx.expect("f"); ctx.remember("g", U'g'); ctx.remember("h", 'hi'); });
      j.step("i").act([](Context& ctx) { ctx.guest().post("/", {{"j", NULL}}); });
    }"""
    errors = play(source).expect(2).err
    for advice in ("write [=]", "ctx.expect(condition)", "auto& step", "the condition comes first", "double quotes"):
        assert advice in errors
    assert "-Werror=multichar" in errors and "-Werror=conversion-null" in errors


LATE = {
    'int id = 1; ctx.defer([&](Context& later) { later.guest().del({"/posts/{}", id}); });': "write [=]",
    'const char* base = "/posts/"; ctx.guest().get(base + ctx.random_int(2, 2));': '{"/posts/{}", id}',
    'std::string path = "/posts/"; path += ctx.random_int(2, 2); ctx.guest().get(path);': '{"/posts/{}", id}',
    'ctx.guest().post("/posts/{}/votes", 7);': '{"/posts/{}", id}',
    'get("/").session("team", 1).send();': "journey.guard(",
    'ctx.add_actor(Actor("ana").bearer("abcd").session("team", 1)); ctx.as("ana").get("/");': "journey.guard(",
}


def test_these_are_refused_before_anything_is_sent(play, website):
    source = "".join(in_a_step(statements, f"j{number}") for number, statements in enumerate(LATE))
    for number, advice in enumerate(LATE.values()):
        assert advice in play(None if number else source, f"j{number}").expect(2).err
    assert not website.requests


@pytest.mark.parametrize("flags", ["-O0", "-O2"])
def test_what_is_valid_stays_valid(play, website, flags):
    source = """enum Role { admin = 3 };
    RUNABOUT_JOURNEY("j", j) {
      const std::string name = "ana";
      std::optional<long> none;
      Action inner = [name](Context& ctx) { ctx.remember(name, 1); };
      j.set_up([row = std::tuple("a", 1)](Context& ctx) { ctx.expect(std::get<1>(row) == 1); });
      j.set_up([none, value = Value("a")](Context& ctx) { ctx.expect(!none && value == "a"); });
      j.step("a").act([&](Context& ctx) { return ctx.guest().get(ctx.has("x") ? "/long" : "/a"); });
      j.step("b").act([=](auto& ctx) { inner(ctx); ctx.expect(!none); }).check(inner);
      j.step("c").act([=](Context& ctx) {
        const char* const digits = "0123";
        ctx.guest().post(("/" + name).c_str(), {'e', digits[ctx.integer(name)], std::uint8_t{7}, admin, UINT64_MAX});
        ctx.defer([&](Context&) { ctx.guest().get("/deferred?q={}"); });
        auto where = ctx.has(name) ? ctx.last_response().header("location") : "";
        where = "b";
        ctx.guest().get(where);
      });
    }"""
    assert "warning" not in play(source, CXXFLAGS=flags).expect(0).err
    assert website.lines == ["GET /a", "POST /ana", "GET /b", "GET /deferred?q=%7B%7D"]
    assert website.requests[1].body == b'["e","1",7,3,"18446744073709551615"]'
