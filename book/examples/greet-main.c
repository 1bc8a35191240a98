void greet(void);

int visits = 41;

int main(void) {
    greet();
    return visits != 42;
}
