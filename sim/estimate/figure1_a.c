/* Figure 1a of Hu, Brockmeyer, Palkovic, Kjeldsberg and Catthoor: two nests over one array. */
int A[100];

int kernel(void)
{
    int first = 0, second = 0;

    for (int i = 0; i < 10; i++) {
        for (int j = 0; j < 10; j++) {
            for (int k = 0; k < 10; k++) {
                for (int l = 0; l < 3; l++) {
                    first += A[i * 10 + k];
                }
            }
        }
    }
    for (int i = 0; i < 10; i++) {
        for (int j = 0; j < 10; j++) {
            for (int k = 0; k < 10; k++) {
                for (int l = 0; l < 3; l++) {
                    second ^= A[i * 10 + k];
                }
            }
        }
    }
    return first + second;
}
