//! Which C is being compiled: the `-std=` option, and the few others that change the language.

/// An edition of the C standard. Later ones compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Edition {
    /// ANSI C, which ISO adopted as C90.
    C89,
    /// C99.
    C99,
    /// C11.
    C11,
    /// C17.
    C17,
    /// C23.
    C23,
}

/// A dialect of C. The default is `gnu17`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Standard {
    /// The edition that it is based on.
    pub edition: Edition,
    /// Whether GNU's extensions may take names that belong to the program, such as `asm`.
    pub gnu: bool,
    /// Whether there is a whole C library. `-ffreestanding` clears it.
    pub hosted: bool,
    /// Whether `$` counts as a letter. `-fno-dollars-in-identifiers` clears it.
    pub dollars: bool,
    /// `-fno-toplevel-reorder`: definitions and `asm` keep their order, and no variable is dropped.
    pub keeps_order: bool,
    /// `-funsigned-char`: plain `char` has no negative values.
    pub unsigned_char: bool,
    /// `-fshort-enums`: an enumeration is only as wide as its values need.
    pub short_enums: bool,
    /// `-fgnu89-inline`: `inline` means what it meant in GNU C before C99, whatever the edition.
    pub gnu89_inline: bool,
    /// Whether a floating-point exception may stop the program. `-fno-trapping-math` clears it.
    pub trapping_math: bool,
    /// `-fassociative-math`: sums and products of floats may be regrouped.
    pub associative_math: bool,
    /// `-frounding-math`: the program may change the rounding mode.
    pub rounding_math: bool,
    /// `-fsignaling-nans`: it may count on the exception that a signaling NaN raises.
    pub signaling_nans: bool,
}

impl Default for Standard {
    fn default() -> Standard {
        Standard {
            edition: Edition::C17,
            gnu: true,
            hosted: true,
            dollars: true,
            keeps_order: false,
            unsigned_char: false,
            short_enums: false,
            gnu89_inline: false,
            trapping_math: true,
            associative_math: false,
            rounding_math: false,
            signaling_nans: false,
        }
    }
}

impl Standard {
    /// The dialect that `-std=name` selects.
    pub fn named(name: &str) -> Option<Standard> {
        let year = ["gnu", "c", "iso9899:"].iter().find_map(|prefix| name.strip_prefix(prefix))?;
        let edition = match year {
            "89" | "90" | "1990" | "199409" => Edition::C89,
            "99" | "9x" | "1999" => Edition::C99,
            "11" | "1x" | "2011" => Edition::C11,
            "17" | "18" | "2017" | "2018" => Edition::C17,
            "23" | "2x" | "2024" => Edition::C23,
            _ => return None,
        };
        Some(Standard { edition, gnu: name.starts_with("gnu"), ..Standard::default() })
    }

    /// Whether this dialect has everything that `edition` has.
    pub fn has(self, edition: Edition) -> bool {
        self.edition >= edition
    }

    /// Whether `extern inline` has the meaning that C99 gave to plain `inline`, and the reverse.
    pub fn has_gnu_inline(self) -> bool {
        self.gnu89_inline || !self.has(Edition::C99)
    }
}
