/* The second file of cases.c. */
int other_scale;
static int calls;

int other_file(int x)
{
    return x * other_scale + other_scale;
}

int other_file_counts(int x)
{
    return x + calls++;
}

void other_set(int scale)
{
    other_scale = scale;
}
