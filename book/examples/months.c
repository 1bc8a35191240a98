int days_in(int month) {
    switch (month) {
    case 1: return 31;
    case 2: return 28;
    case 3: return 31;
    case 4: return 30;
    default: return 0;
    }
}
