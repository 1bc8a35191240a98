static int pong(int n);
static int ping(int n) { return n ? pong(n - 1) : 0; }
static int pong(int n) { return n ? ping(n - 1) : 1; }

static int next(int n) { return n + 1; }

int advance(int n) {
    int playing = 0;
    return playing ? ping(n) : next(n);
}
