/* Figure 1b: the nests of figure1_a.c, fused. */
int A[100];

int kernel(void)
{
    int first = 0, second = 0;

    for (int i = 0; i < 10; i++) {
        for (int j = 0; j < 10; j++) {
            for (int k = 0; k < 10; k++) {
                for (int l = 0; l < 3; l++) {
                    first += A[i * 10 + k];
                    second ^= A[i * 10 + k];
                }
            }
        }
    }
    return first + second;
}
