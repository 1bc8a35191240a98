//! Every header of ISO C and POSIX that glibc has gets through the front end without a word, and so do
//! those of the processor.

const HEADERS: &str = "aio arpa/inet assert complex cpio ctype dirent dlfcn errno fcntl fenv float \
    fmtmsg fnmatch ftw glob grp iconv inttypes iso646 langinfo libgen limits locale math monetary \
    mqueue net/if netdb netinet/in netinet/tcp nl_types poll pthread pwd regex sched search \
    semaphore setjmp signal spawn stdalign stdarg stdatomic stdbool stdckdint stddef stdint stdio stdlib \
    stdnoreturn string strings sys/ipc sys/mman sys/msg sys/resource sys/select sys/sem sys/shm \
    sys/socket sys/stat sys/statvfs sys/time sys/times sys/types sys/uio sys/un sys/utsname \
    sys/wait syslog tar termios tgmath threads time uchar ulimit unistd utime utmpx wchar wctype \
    wordexp cpuid emmintrin immintrin xmmintrin";

/// glibc fortifies only an optimized build.
const FORTIFIED: &str = "#define _GNU_SOURCE\n#define _FORTIFY_SOURCE 2\n#define __OPTIMIZE__ 1\n";

fn include(header: &str) -> String {
    format!("#include <{header}.h>\n")
}

#[test]
fn each_alone() {
    for header in HEADERS.split(' ') {
        crate::accepted(&include(header), "-Wall -Wextra");
        crate::accepted(&(FORTIFIED.to_owned() + &include(header)), "-Wall -Wextra");
    }
}

#[test]
fn all_together_in_each_dialect() {
    let all: String = HEADERS.split(' ').map(include).collect();
    for dialect in ["gnu89", "c99", "c11", "gnu17", "c23"] {
        for prefix in ["", "#define _XOPEN_SOURCE 700\n", FORTIFIED] {
            crate::accepted(&format!("{prefix}{all}"), &format!("-std={dialect} -Wall -pedantic"));
        }
    }
}
