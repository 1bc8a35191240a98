void cell(int row, int column);

void grid(int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            cell(i, j);
}
