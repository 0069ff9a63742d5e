/* Sidelobe's C API. c-api.md is its manual. GPL-3.0-or-later.
 *
 * - A function that returns a status gives 0 or an error code. sidelobe_last_error() then says why.
 * - Any function may be called from any thread, also on one recording at once.
 * - The caller owns every buffer. Only sidelobe_open_arrays() keeps pointers to them after the call.
 * - Text is UTF-8. Options are text too, such as "size=8192; window=flattop", or NULL. They may also be a
 *   JSON object of texts and lists of texts, whose values can hold any character.
 * - Every struct starts with its size, which the caller sets to its sizeof. Later releases add fields only
 *   at the end.
 */
#ifndef SIDELOBE_H
#define SIDELOBE_H

#include <stdint.h>

#ifndef SIDELOBE_API
#ifdef _WIN32
#define SIDELOBE_API __declspec(dllimport)
#else
#define SIDELOBE_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): this is C. */

/* It rises whenever a release adds to this file. */
#define SIDELOBE_API_VERSION 2

/* Later releases may add codes. 1 to 4 are the command line's exit codes. */
enum sidelobe_status {
    SIDELOBE_OK = 0,
    SIDELOBE_ERROR_INPUT = 1, /* a file cannot be read, or its samples cannot be used */
    SIDELOBE_ERROR_USAGE = 2, /* a wrong argument, option or expression */
    SIDELOBE_ERROR_CHECK = 3, /* with the option verify, the result differs from the CPU's */
    SIDELOBE_ERROR_GPU = 4,   /* the GPU was demanded, and cannot be used */
    SIDELOBE_ERROR_MEMORY = 5,
    SIDELOBE_ERROR_CAPACITY =
        6, /* the result is longer than the buffer; the call's struct gives its length */
    SIDELOBE_ERROR_INTERNAL = 7,
    SIDELOBE_ERROR_STOPPED = 8 /* by sidelobe_stop_request() */
};

enum sidelobe_backend { SIDELOBE_AUTO = 0, SIDELOBE_CPU = 1, SIDELOBE_GPU = 2 };

/* A complex sample is two numbers: re, im. */
enum sidelobe_type {
    SIDELOBE_F64 = 0,
    SIDELOBE_F32 = 1,
    SIDELOBE_CF64 = 2,
    SIDELOBE_CF32 = 3,
    SIDELOBE_I8 = 4,
    SIDELOBE_U8 = 5,
    SIDELOBE_I16 = 6,
    SIDELOBE_U16 = 7,
    SIDELOBE_I32 = 8,
    SIDELOBE_U32 = 9,
    SIDELOBE_I64 = 10,
    SIDELOBE_U64 = 11,
    SIDELOBE_CI8 = 12,
    SIDELOBE_CI16 = 13,
    SIDELOBE_CI32 = 14,
    SIDELOBE_CU8 = 15
};

/* ---- The library ---- */

/* The release, such as "1.2.3". */
SIDELOBE_API const char* sidelobe_version(void);
/* The SIDELOBE_API_VERSION of the library that is loaded. */
SIDELOBE_API int sidelobe_api_version(void);

/* These three tell of this thread's last call that returns a status. The texts are never NULL, and hold until
 * its next such call. */
SIDELOBE_API const char* sidelobe_last_error(void);
/* A line for each warning. */
SIDELOBE_API const char* sidelobe_last_warnings(void);
/* SIDELOBE_CPU or SIDELOBE_GPU: the one that really did the work. 0 if nothing was computed. */
SIDELOBE_API int sidelobe_last_backend(void);

/* For the whole process, from the next call on: threads, gpu-device, gpu-memory (in MiB) and
 * gpu-libraries (folders that hold NVIDIA's libraries). An option that is left out returns to its default. */
SIDELOBE_API int sidelobe_configure(const char* options);
/* Ends the GPU worker and frees its memory, once the running calls are over. A later call starts another. */
SIDELOBE_API int sidelobe_release_gpu(void);

/* ---- Stopping a call ---- */

typedef struct sidelobe_stop sidelobe_stop;

SIDELOBE_API int sidelobe_stop_create(sidelobe_stop** stop);
/* This thread's later calls obey it, until it is given another or NULL. */
SIDELOBE_API void sidelobe_stop_watch(const sidelobe_stop* stop);
/* From any thread. The calls that obey it, now or later, end with SIDELOBE_ERROR_STOPPED. */
SIDELOBE_API void sidelobe_stop_request(sidelobe_stop* stop);
/* No thread may still watch it. NULL is allowed. */
SIDELOBE_API void sidelobe_stop_free(sidelobe_stop* stop);

/* ---- Devices ---- */

typedef struct sidelobe_device {
    int64_t size;
    int32_t backend; /* SIDELOBE_CPU or SIDELOBE_GPU */
    int32_t index;   /* of a GPU, for the option gpu-device */
    int32_t in_use;  /* 1 if its back end computes on it, which takes a passed self-test for a GPU */
    int32_t compute_capability; /* of a GPU; 86 for 8.6 */
    int64_t memory_bytes;       /* of a GPU */
    char name[256];
} sidelobe_device;

/* Device 0 is the CPU, and the GPUs follow. If no GPU can be used, a warning says why and what to do. */
SIDELOBE_API int sidelobe_device_count(int* count);
SIDELOBE_API int sidelobe_get_device(int device, sidelobe_device* info);

/* ---- FFTs ---- */

/* Interleaved re,im. `batch` transforms of length n, scaled as numpy.fft. `in` and `out` are either the same
 * array or do not overlap. */
SIDELOBE_API int sidelobe_fft_f32(const float* in, float* out, int64_t n, int64_t batch, int inverse,
                                  int backend);
SIDELOBE_API int sidelobe_fft_f64(const double* in, double* out, int64_t n, int64_t batch, int inverse,
                                  int backend);

/* ---- Arrays ---- */

/* One of the caller's arrays, which is read in place. Only an expression needs its name. */
typedef struct sidelobe_array {
    int64_t size;
    const char* name;
    const void* data;
    int64_t count;        /* of samples */
    int64_t type;         /* a sidelobe_type */
    int64_t stride_bytes; /* from one sample to the next; 0 if they are packed */
    double rate_hz;       /* 0 if there is none */
} sidelobe_array;

typedef struct sidelobe_result {
    int64_t size;
    int64_t count;      /* of samples; 1 for a scalar */
    int32_t is_complex; /* if so, it takes 2 * count doubles */
    int32_t is_scalar;
    double rate_hz;   /* 0 if there is none */
    double center_hz; /* the frequency that its 0 Hz stands for, after band() or zoom() */
} sidelobe_result;

/* `out` has room for `capacity` doubles, and may overlap the arrays. If it is NULL, only `result` is filled.
 * `result` may be NULL. The one option is precision, that of the filters. */
SIDELOBE_API int sidelobe_eval(const char* expression, const sidelobe_array* arrays, int array_count,
                               const char* options, double* out, int64_t capacity, sidelobe_result* result,
                               int backend);

/* The powers |FFT|^2 of an array's whole frames, for an estimator that brings its own window and scale.
 * Frames have `size` samples and start `hop` apart. Bins rise from 0 Hz for a real array, and from the most
 * negative frequency for a complex one. Options are detrend, precision and result:
 *   mean    (the default) for each array, the mean of each bin
 *   each    for each array, the bins of every frame
 *   cross   for each two arrays x and y, four runs of means: re and im of conj(X) Y, |X|^2 and |Y|^2
 * Whatever rests on a frame with NaN or infinity is NaN. `out` has room for `capacity` doubles. */
SIDELOBE_API int sidelobe_powers(const sidelobe_array* arrays, int array_count, const double* window,
                                 int64_t size, int64_t hop, const char* options, double* out,
                                 int64_t capacity, int backend);

/* ---- Recordings ---- */

typedef struct sidelobe_recording sidelobe_recording;

typedef struct sidelobe_channel {
    int64_t size;
    const char* name; /* both texts hold until the recording is closed */
    const char* unit; /* empty if unknown */
    int64_t count;    /* of samples */
    int64_t is_complex;
    double rate_hz;   /* 0 if unknown */
    double center_hz; /* 0 if unknown */
} sidelobe_channel;

typedef struct sidelobe_spectrum_info {
    int64_t size;
    int64_t bins;
    int64_t fft_size;
    double rbw_hz;
    int64_t averages;       /* 0 if nothing was computed */
    int64_t skipped_frames; /* for holding NaN or infinity */
} sidelobe_spectrum_info;

/* The options are the command line's file options, such as "format=cu8; rate=2.4M". */
SIDELOBE_API int sidelobe_open(const char* path, const char* options, sidelobe_recording** recording);
/* A channel for each array. Their samples must stay in place until the recording, and any that is derived
 * from it, is closed. Options are rate, center, gain, unit, sensitivity, db-reference and calibrate. */
SIDELOBE_API int sidelobe_open_arrays(const sidelobe_array* arrays, int array_count, const char* options,
                                      sidelobe_recording** recording);

/* A channel, by the name that an expression uses. */
typedef struct sidelobe_input {
    int64_t size;
    const char* name;
    const sidelobe_recording* recording;
    int64_t channel;
} sidelobe_input;

/* A recording of one channel, whose samples are computed when they are needed. It may outlive its inputs'
 * recordings. Options are name, unit and precision. */
SIDELOBE_API int sidelobe_derive(const char* expression, const sidelobe_input* inputs, int input_count,
                                 const char* options, sidelobe_recording** recording, int backend);

/* No other call may be using the recording. NULL is allowed. */
SIDELOBE_API void sidelobe_close(sidelobe_recording* recording);

/* What `info --json` prints. It holds until the recording is closed. */
SIDELOBE_API const char* sidelobe_recording_json(const sidelobe_recording* recording);
/* The indices of the channels that a list such as "0-3,Acc*" names. `channels` has room for `capacity`. */
SIDELOBE_API int sidelobe_find_channels(const sidelobe_recording* recording, const char* list, int* channels,
                                        int capacity, int* count);
/* The samples that the options start and end select. */
SIDELOBE_API int sidelobe_find_samples(const sidelobe_recording* recording, int channel, const char* options,
                                       int64_t* first, int64_t* count);

SIDELOBE_API int sidelobe_channel_count(const sidelobe_recording* recording, int* count);
SIDELOBE_API int sidelobe_get_channel(const sidelobe_recording* recording, int channel,
                                      sidelobe_channel* info);

/* `count` samples from `first` on. `out` has room for `capacity` doubles, and a complex sample takes two. */
SIDELOBE_API int sidelobe_read(const sidelobe_recording* recording, int channel, int64_t first, int64_t count,
                               double* out, int64_t capacity);

/* The averaged spectrum, with the options of the command `spectrum`. Each buffer has room for `capacity`
 * bins. If `levels` is NULL, nothing is computed. `frequencies` and `info` may be NULL. */
SIDELOBE_API int sidelobe_spectrum(const sidelobe_recording* recording, int channel, const char* options,
                                   double* frequencies, double* levels, int64_t capacity,
                                   sidelobe_spectrum_info* info, int backend);

/* ---- Analyses ---- */

typedef struct sidelobe_analysis sidelobe_analysis;

enum sidelobe_verdict {
    SIDELOBE_NO_VERDICT = 0,
    SIDELOBE_PASS = 1,
    SIDELOBE_FAIL = 2,
    SIDELOBE_INCONCLUSIVE = 3
};

/* What `sidelobe-cli analyses --json` prints. */
SIDELOBE_API const char* sidelobe_analyses_json(void);

/* Runs any of those that `sidelobe-cli analyses` lists. Options are those of the command line, channels and
 * limits included: "channel=all; from=10; to=1k; max=rms=0.5". A limit that is not met is no error. */
SIDELOBE_API int sidelobe_run(const sidelobe_recording* recording, const char* name, const char* options,
                              sidelobe_analysis** result, int backend);
/* What --json prints. It holds until the analysis is freed. */
SIDELOBE_API const char* sidelobe_analysis_json(const sidelobe_analysis* analysis);
/* The sidelobe_verdict on all its limits and channels. */
SIDELOBE_API int sidelobe_analysis_verdict(const sidelobe_analysis* analysis);
/* The numbers that -o writes to a .npy file, row by row; a complex one takes two columns. `key` is that of
 * --table, or NULL. `out` has room for `capacity` doubles. If it is NULL, only the shape is given. */
SIDELOBE_API int sidelobe_analysis_table(const sidelobe_analysis* analysis, const char* key, double* out,
                                         int64_t capacity, int64_t* rows, int64_t* columns);

enum sidelobe_form {
    SIDELOBE_TEXT = 0,    /* what the command prints */
    SIDELOBE_SVG = 1,     /* its picture; empty if it has none */
    SIDELOBE_TABLES = 2,  /* JSON: for each key of --table, the keys of its columns in the JSON, or null */
    SIDELOBE_HEADINGS = 3 /* JSON: axis, axis_values, columns and complex_shape of the table `key` */
};

/* The analysis in a sidelobe_form. The text holds until the analysis is freed. */
SIDELOBE_API int sidelobe_analysis_as(const sidelobe_analysis* analysis, int form, const char* key,
                                      const char** text);
/* One entry of the JSON's "channels", as an analysis that is freed by itself. */
SIDELOBE_API int sidelobe_analysis_part(const sidelobe_analysis* analysis, int index,
                                        sidelobe_analysis** part);
/* NULL is allowed. An analysis may outlive its recording. */
SIDELOBE_API void sidelobe_analysis_free(sidelobe_analysis* analysis);

/* Learns a baseline from `count` known-good recordings, and writes it to `path` for the analysis "deviation".
 * Options are channel (all by default), start, end, size, rbw, window and overlap. A warning names each
 * recording that differs from the others, and was left out. */
SIDELOBE_API int sidelobe_learn_baseline(const sidelobe_recording* const* recordings, int count,
                                         const char* options, const char* path, int backend);

/* NOLINTEND(modernize-use-using) */

#ifdef __cplusplus
}
#endif

#endif
