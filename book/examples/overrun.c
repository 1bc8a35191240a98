int scores[10];

int main(void) {
    for (int i = 0; i <= 10; i++)
        scores[i] = i;
}
