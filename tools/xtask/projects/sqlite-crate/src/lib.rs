//! Calls from Rust into the bundled SQLite, and from there back into Rust.

#![cfg(test)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use libsqlite3_sys::{SQLITE_OK, sqlite3_close, sqlite3_exec, sqlite3_open};

/// The first column of each row that `sql` gives, in a new database.
fn query(sql: &CStr) -> Vec<String> {
    unsafe extern "C" fn collect(
        rows: *mut c_void,
        _count: c_int,
        columns: *mut *mut c_char,
        _names: *mut *mut c_char,
    ) -> c_int {
        // SAFETY: `rows` is the vector below, and each query's first column is never null.
        unsafe {
            (*rows.cast::<Vec<String>>()).push(CStr::from_ptr(*columns).to_string_lossy().into())
        };
        0
    }

    let (mut database, mut rows) = (null_mut(), Vec::<String>::new());
    // SAFETY: the strings end in a zero, and the database is open between these calls.
    unsafe {
        assert_eq!(sqlite3_open(c":memory:".as_ptr(), &mut database), SQLITE_OK);
        let context = (&raw mut rows).cast();
        assert_eq!(
            sqlite3_exec(database, sql.as_ptr(), Some(collect), context, null_mut()),
            SQLITE_OK
        );
        sqlite3_close(database);
    }
    rows
}

#[test]
fn recursion_and_floats() {
    let sql = c"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
                SELECT avg(i) FROM n";
    assert_eq!(query(sql), ["500.5"]);
}

#[test]
fn full_text_search() {
    let sql = c"CREATE VIRTUAL TABLE t USING fts5(line);
                INSERT INTO t VALUES ('a glass compiler'), ('a stone wall');
                SELECT line FROM t WHERE t MATCH 'gla*'";
    assert_eq!(query(sql), ["a glass compiler"]);
}
