void add(void), sub(void), mul(void), quit(void), halt(void);

void dispatch(int op) {
    switch (op) {
    case 10: add(); break;
    case 11: sub(); break;
    case 12: mul(); break;
    case 14: quit(); break;
    case 15: halt(); break;
    }
}
