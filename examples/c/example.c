/* Sidelobe from C. Usage: example [BACKEND], where 0 is auto, 1 the CPU and 2 the GPU. */
#include <sidelobe.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double pi = 3.14159265358979323846;

static void check(int status) {
    if (status != SIDELOBE_OK) {
        fprintf(stderr, "error %d: %s\n", status, sidelobe_last_error());
        exit(status);
    }
}

static void* allocate(size_t count, size_t size) {
    void* memory = calloc(count, size);
    if (memory == NULL)
        abort();
    return memory;
}

static void report(const char* what, double error, double limit) {
    printf("%s: error %.2g on the %s\n", what, error,
           sidelobe_last_backend() == SIDELOBE_GPU ? "GPU" : "CPU");
    if (!(error <= limit))
        exit(EXIT_FAILURE);
}

static void list_devices(void) {
    int count = 0;
    check(sidelobe_device_count(&count));
    printf("Sidelobe %s. %s\n", sidelobe_version(), sidelobe_last_warnings());
    for (int index = 0; index < count; ++index) {
        sidelobe_device device = {.size = sizeof device};
        check(sidelobe_get_device(index, &device));
        printf("Device %d: %s\n", index, device.name);
    }
}

/* The FFT of 0, 1, ..., n - 1 is n (n - 1) / 2 at bin 0, and n/2 (-1 + j cot(pi k / n)) at bin k. */
static void fft_of_ramps(int backend) {
    const int n = 32768, batch = 8;
    float* data = allocate(2 * n * batch, sizeof *data);
    for (int block = 0; block < batch; ++block)
        for (int k = 0; k < n; ++k)
            data[2 * (block * n + k)] = (float)((block + 1) * k);

    check(sidelobe_fft_f32(data, data, n, batch, 0, backend));

    double wrong = 0, total = 0;
    for (int block = 0; block < batch; ++block) {
        const double half = (block + 1) * n / 2.0;
        for (int k = 0; k < n; ++k) {
            const float* bin = data + 2 * (block * n + k);
            const double re = k == 0 ? half * (n - 1) : -half;
            const double im = k == 0 ? 0 : half / tan(pi * k / n);
            wrong += pow(bin[0] - re, 2) + pow(bin[1] - im, 2);
            total += re * re + im * im;
        }
    }
    report("FFT of ramps", sqrt(wrong / total), 4e-6);
    free(data);
}

static void add_two(int backend) {
    const double x[] = {1, 2, 3, 4, 5};
    double sums[5];
    const sidelobe_array array = {.size = sizeof array, .name = "x", .data = x, .count = 5};

    check(sidelobe_eval("x + 2", &array, 1, NULL, sums, 5, NULL, backend));

    double error = 0;
    for (int k = 0; k < 5; ++k)
        error += fabs(sums[k] - (x[k] + 2));
    report("x + 2", error, 0);
}

/* Each coordinate is an array that strides through the structs. */
static void dot_products(int backend) {
    struct pair {
        float a[3], b[3];
    };
    const int count = 1000000;
    struct pair* pairs = allocate(count, sizeof *pairs);
    double* dots = allocate(count, sizeof *dots);
    for (int k = 0; k < count; ++k)
        pairs[k] = (struct pair){{(float)k, 2, 3}, {4, (float)k, 6}};
    const char* names[] = {"ax", "ay", "az", "bx", "by", "bz"};
    sidelobe_array arrays[6];
    for (int k = 0; k < 6; ++k)
        arrays[k] = (sidelobe_array){.size = sizeof arrays[k],
                                     .name = names[k],
                                     .data = k < 3 ? &pairs->a[k] : &pairs->b[k - 3],
                                     .count = count,
                                     .type = SIDELOBE_F32,
                                     .stride_bytes = sizeof *pairs};

    check(
        sidelobe_eval("dot(vec(ax, ay, az), vec(bx, by, bz))", arrays, 6, NULL, dots, count, NULL, backend));

    double error = 0;
    for (int k = 0; k < count; ++k)
        error += fabs(dots[k] - (6.0 * k + 18));
    report("A million dot products", error, 0);
    free(dots);
    free(pairs);
}

int main(int argc, char** argv) {
    const int backend = argc > 1 ? (int)strtol(argv[1], NULL, 10) : SIDELOBE_AUTO;
    list_devices();
    fft_of_ramps(backend);
    add_two(backend);
    dot_products(backend);
    return 0;
}
