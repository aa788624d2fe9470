//! The part of runabout.h that the journey uses.
use std::ffi::c_void;

pub type Context = u64;
pub type Status = i32;
pub type Call = extern "C" fn(Context, *mut c_void) -> Status;

pub const VERSION: u32 = 1;
pub const OK: Status = 0;
pub const NOT_NOW: Status = 2;
pub const AFTER_RESET: i32 = 4;

#[repr(C)]
pub struct Str(*const u8, usize);

impl From<&'static str> for Str {
    fn from(text: &'static str) -> Self {
        Str(text.as_ptr(), text.len())
    }
}

#[repr(C)]
pub struct Place(pub Str, pub u32);

#[repr(C)]
pub struct Callback(pub Option<Call>, pub *mut c_void);

#[repr(C)]
pub struct Value {
    kind: i32,
    name: Str,
    integer: i64,
    real: f64,
    text: Str,
    items: *const Value,
    count: usize,
}

#[repr(C)]
pub struct Journey {
    pub struct_size: u32,
    pub flags: u32,
    pub name: Str,
    pub place: Place,
}

#[repr(C)]
pub struct Step {
    pub struct_size: u32,
    pub flags: u32,
    pub name: Str,
    pub place: Place,
    pub after: *const Str,
    pub after_count: usize,
    pub min: i64,
    pub max: i64,
    pub weight: i64,
    pub effect_share: f64,
    pub when: Callback,
    pub run: Callback,
    pub teardown: Callback,
}

#[repr(C)]
pub struct Invariant {
    pub struct_size: u32,
    pub flags: u32,
    pub kind: i32,
    pub name: Str,
    pub place: Place,
    pub database: Str,
    pub spec: Value,
    pub check: Callback,
    pub eventually_ms: i64,
}

#[repr(C)]
pub struct Check {
    pub struct_size: u32,
    pub passed: i32,
    pub place: Place,
    pub message: Str,
    pub expected: *const Value,
    pub actual: *const Value,
    pub variety: Str,
}

/// The table only grows at its end, so a plugin may stop after the last function that it needs.
#[repr(C)]
pub struct Host {
    struct_size: u32,
    param: usize,
    pub check: extern "C" fn(Context, &Check) -> Status,
    abort: usize,
    read_json: usize,
    read_html: usize,
    pub add_journey: extern "C" fn(Context, &Journey) -> Status,
    pub add_step: extern "C" fn(Context, &Step) -> Status,
    pub add_invariant: extern "C" fn(Context, &Invariant) -> Status,
    pub add_hook: extern "C" fn(Context, i32, Callback) -> Status,
}

#[repr(C)]
pub struct Plugin {
    pub struct_size: u32,
    pub abi_version: u32,
    pub declare: extern "C" fn(&'static Host, Context) -> Status,
}
