//! A journey in Rust, with no crate and no C: abi.rs declares what it needs of runabout.h.
//! The "app" is a turnstile that forgets a coin if it is paid twice in a row.
//!
//!     rustc --edition 2021 --crate-type cdylib -O turnstile.rs -o turnstile.so
//!     runabout run turnstile.so
use std::ffi::c_void;
use std::mem::{size_of, zeroed};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::OnceLock;

mod abi;
use abi::*;

/// One of the ABI's structs, with its size set and the members that are not named left at zero.
macro_rules! sized {
    ($type:ident { $($member:ident: $value:expr),* $(,)? }) => {
        $type {
            struct_size: size_of::<$type>() as u32,
            place: Place(file!().into(), line!()),
            $($member: $value,)*
            // SAFETY: zero is every member's default in the ABI, and a valid value of its Rust type.
            ..unsafe { zeroed() }
        }
    };
}

static HOST: OnceLock<&Host> = OnceLock::new();
static COINS: AtomicI64 = AtomicI64::new(0);
static CREDIT: AtomicI64 = AtomicI64::new(0);
static ENTRIES: AtomicI64 = AtomicI64::new(0);

extern "C" fn pay(_: Context, _: *mut c_void) -> Status {
    COINS.fetch_add(1, Relaxed);
    CREDIT.store(1, Relaxed); // the bug: it should add
    OK
}

extern "C" fn has_credit(_: Context, _: *mut c_void) -> Status {
    if CREDIT.load(Relaxed) > 0 {
        OK
    } else {
        NOT_NOW
    }
}

extern "C" fn enter(_: Context, _: *mut c_void) -> Status {
    CREDIT.fetch_sub(1, Relaxed);
    ENTRIES.fetch_add(1, Relaxed);
    OK
}

extern "C" fn no_coin_is_lost(context: Context, _: *mut c_void) -> Status {
    let balances = COINS.load(Relaxed) == CREDIT.load(Relaxed) + ENTRIES.load(Relaxed);
    let check = sized!(Check { passed: balances.into(), message: "a coin bought nothing".into() });
    HOST.get().map_or(OK, |host| (host.check)(context, &check))
}

extern "C" fn reset(_: Context, _: *mut c_void) -> Status {
    for counter in [&COINS, &CREDIT, &ENTRIES] {
        counter.store(0, Relaxed);
    }
    OK
}

fn callback(call: Option<Call>) -> Callback {
    Callback(call, std::ptr::null_mut())
}

extern "C" fn declare(host: &'static Host, context: Context) -> Status {
    HOST.get_or_init(|| host);
    (host.add_journey)(context, &sized!(Journey { name: "turnstile".into() }));
    for (name, when, run) in [("pay", None, pay as Call), ("enter", Some(has_credit as Call), enter)] {
        let step = sized!(Step {
            name: name.into(),
            min: 1,
            max: 3,
            weight: 1,
            when: callback(when),
            run: callback(Some(run)),
        });
        (host.add_step)(context, &step);
    }
    (host.add_hook)(context, AFTER_RESET, callback(Some(reset)));
    let invariant =
        sized!(Invariant { name: "no coin is lost".into(), check: callback(Some(no_coin_is_lost)) });
    (host.add_invariant)(context, &invariant)
}

#[no_mangle]
pub extern "C" fn runabout_entry() -> &'static Plugin {
    static PLUGIN: Plugin = Plugin { struct_size: size_of::<Plugin>() as u32, abi_version: VERSION, declare };
    &PLUGIN
}
