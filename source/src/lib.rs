//! Files, spans, interned names and diagnostics.
