#define LIMIT (10 * 10)

int clamp(int x) {
    int result = x * 2;
    if (result > LIMIT)
        result = LIMIT;
    return result;
}
