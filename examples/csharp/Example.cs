// Sidelobe from C#, through P/Invoke. Usage: Example [BACKEND], where 0 is auto, 1 the CPU and 2 the GPU.
// The folder of the library must be on PATH (Windows) or LD_LIBRARY_PATH (Linux), unless it is a system folder.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

static class Sidelobe
{
    const string Library = "libsidelobe";

    [StructLayout(LayoutKind.Sequential)]
    struct NamedArray
    {
        public long Size;
        public IntPtr Name;
        public IntPtr Data;
        public long Count;
        public long Type;
        public long StrideBytes;
        public double RateHz;
    }

    [DllImport(Library)]
    static extern IntPtr sidelobe_last_error();

    [DllImport(Library)]
    static extern int sidelobe_last_backend();

    [DllImport(Library)]
    static extern int sidelobe_fft_f32(float[] input, [Out] float[] output, long n, long batch, int inverse,
                                       int backend);

    [DllImport(Library)]
    static extern int sidelobe_eval(byte[] expression, NamedArray[] arrays, int arrayCount, byte[] options,
                                    [Out] double[] output, long capacity, IntPtr result, int backend);

    public static string LastBackend => sidelobe_last_backend() == 2 ? "GPU" : "CPU";

    // Interleaved re, im.
    public static float[] Fft(float[] blocks, int n, int backend)
    {
        var bins = new float[blocks.Length];
        Check(sidelobe_fft_f32(blocks, bins, n, blocks.Length / (2 * n), 0, backend));
        return bins;
    }

    // For a real result that is as long as the arrays.
    public static double[] Evaluate(string expression, Dictionary<string, double[]> named, int backend)
    {
        // The garbage collector must not move what the structs point to.
        var pins = new List<GCHandle>();
        Func<Array, IntPtr> pin = array =>
        {
            pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
            return pins.Last().AddrOfPinnedObject();
        };
        try
        {
            NamedArray[] arrays = named.Select(entry => new NamedArray
            {
                Size = Marshal.SizeOf(typeof(NamedArray)),
                Name = pin(Utf8(entry.Key)),
                Data = pin(entry.Value),
                Count = entry.Value.Length
            }).ToArray();
            var values = new double[arrays[0].Count];
            Check(sidelobe_eval(Utf8(expression), arrays, arrays.Length, null, values, values.Length,
                                IntPtr.Zero, backend));
            return values;
        }
        finally
        {
            pins.ForEach(handle => handle.Free());
        }
    }

    static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + '\0');

    // The message stays the library's. Declared as a string, the runtime would free it.
    static void Check(int status)
    {
        if (status == 0)
            return;
        IntPtr message = sidelobe_last_error();
        var bytes = new List<byte>();
        while (Marshal.ReadByte(message, bytes.Count) != 0)
            bytes.Add(Marshal.ReadByte(message, bytes.Count));
        throw new InvalidOperationException(Encoding.UTF8.GetString(bytes.ToArray()));
    }
}

static class Example
{
    static void Report(string what, double error, double limit)
    {
        Console.WriteLine($"{what}: error {error:G2} on the {Sidelobe.LastBackend}");
        if (!(error <= limit))
            Environment.Exit(1);
    }

    // The FFT of 0, 1, ..., n - 1 is n (n - 1) / 2 at bin 0, and n/2 (-1 + j cot(pi k / n)) at bin k.
    static void FftOfRamps(int backend)
    {
        const int n = 32768, batch = 8;
        var ramps = new float[2 * n * batch];
        for (int block = 0; block < batch; ++block)
            for (int k = 0; k < n; ++k)
                ramps[2 * (block * n + k)] = (block + 1) * k;

        float[] bins = Sidelobe.Fft(ramps, n, backend);

        double wrong = 0, total = 0;
        for (int block = 0; block < batch; ++block)
        {
            double half = (block + 1) * n / 2.0;
            for (int k = 0; k < n; ++k)
            {
                int at = 2 * (block * n + k);
                double re = k == 0 ? half * (n - 1) : -half;
                double im = k == 0 ? 0 : half / Math.Tan(Math.PI * k / n);
                wrong += Math.Pow(bins[at] - re, 2) + Math.Pow(bins[at + 1] - im, 2);
                total += re * re + im * im;
            }
        }
        Report("FFT of ramps", Math.Sqrt(wrong / total), 4e-6);
    }

    static void AddTwo(int backend)
    {
        double[] x = { 1, 2, 3, 4, 5 };
        double[] sums = Sidelobe.Evaluate("x + 2", new Dictionary<string, double[]> { ["x"] = x }, backend);
        Report("x + 2", sums.Select((sum, k) => Math.Abs(sum - (x[k] + 2))).Sum(), 0);
    }

    static void DotProducts(int backend)
    {
        const int count = 1000000;
        var random = new Random(1);
        Dictionary<string, double[]> v = new[] { "ax", "ay", "az", "bx", "by", "bz" }.ToDictionary(
            name => name, name => Enumerable.Range(0, count).Select(k => (double)random.Next(1000)).ToArray());

        double[] dots = Sidelobe.Evaluate("dot(vec(ax, ay, az), vec(bx, by, bz))", v, backend);

        Func<int, double> expected = k => v["ax"][k] * v["bx"][k] + v["ay"][k] * v["by"][k] + v["az"][k] * v["bz"][k];
        Report("A million dot products", dots.Select((dot, k) => Math.Abs(dot - expected(k))).Sum(), 0);
    }

    static void Main(string[] arguments)
    {
        int backend = arguments.Length > 0 ? int.Parse(arguments[0]) : 0;
        FftOfRamps(backend);
        AddTwo(backend);
        DotProducts(backend);
    }
}
