"""Files and arrays in, and results out, against closed forms and NumPy."""

import gc
import pickle
import signal
import threading
import time
import tracemalloc
import wave
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sidelobe

RATE = 48000
TIME = np.arange(RATE) / RATE
# Its third harmonic is 60 dB down.
TONE = 0.5 * np.cos(2 * np.pi * 1000 * TIME) + 0.0005 * np.cos(2 * np.pi * 3000 * TIME)


def noise(*shape):
    return np.random.default_rng(1).normal(size=shape)


def densities(x, size):
    """Of frames that lie end to end, with no window, at a rate of 1."""
    powers = np.mean(np.abs(np.fft.rfft(x.astype(float).reshape(-1, size))) ** 2, axis=0) / size
    powers[1:-1] *= 2
    return powers


def spectrum_of(recording, size=256, **options):
    return recording.run(
        "spectrum", size=size, window="rectangular", overlap=0, precision="double", **options
    )


@pytest.fixture
def wav(tmp_path):
    path = tmp_path / "Prüfstand; 音.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.round(np.column_stack([TONE, TONE / 2]) * 32768).astype("<i2").tobytes())
    return path


def test_a_file_is_measured_at_calibrated_levels(wav, backend):
    recording = sidelobe.open(wav, gain=50, unit="g")
    assert [(c.unit, c.frames, c.sample_rate) for c in recording] == [("g", RATE, RATE)] * 2
    result = recording.run("distortion", channel=0, to=20e3, max={"thd_db": -70, "fundamental_hz": 2e3})
    assert sidelobe.last_backend() == result["backend"] == backend
    assert result["thd_db"] == pytest.approx(-60, abs=0.2)
    assert result["verdict"] == "fail" and not result
    assert [limit["passed"] for limit in result["limits"]].count(True) == 1
    assert np.any(np.abs(result.tables["harmonics"]["frequency"] - 3000) < 0.01)
    band = recording.run("band", channel=[0, 1], from_=500, to="2k")
    assert_allclose([part["rms"] for part in band.channels], np.array([25, 12.5]) / 2**0.5, rtol=1e-4)


def test_an_option_may_hold_a_semicolon(wav):
    recording = sidelobe.open(wav, calibrate="0:gain=2,unit=V;1:gain=8,unit=Pa")
    assert [channel.unit for channel in recording] == ["V", "Pa"]
    assert_allclose(recording.read("all"), np.column_stack([2 * TONE, 4 * TONE]), atol=2e-4)


def test_reading_takes_seconds_and_names():
    x = noise(1000, 3)
    recording = sidelobe.from_array(x, rate=100, names=["Acc x", "Acc y", "Mic"])
    assert_array_equal(recording.read("mic", start=1.5, end=2), x[150:200, 2])
    assert_array_equal(recording.read("Acc*"), x[:, :2])
    assert_array_equal(recording.read([2]), x[:, [2]])
    assert recording["Acc y"].index == 1


@pytest.mark.parametrize("dtype", "f8 f4 f2 >f4 i1 u1 i2 >i2 u2 i4 u4 i8 u8 ? g".split())
def test_an_array_of_any_type_gives_its_own_values(dtype, backend):
    x = np.floor(np.abs(noise(4096)) * 20).astype(dtype)
    recording = sidelobe.from_array(x, rate=1)
    assert_array_equal(recording.read(), x.astype(float))
    assert_allclose(spectrum_of(recording).tables["spectrum"]["level"], densities(x, 256), rtol=1e-9)


@pytest.mark.parametrize("view", [np.s_[:, :], np.s_[::2, 1:4], np.s_[::-1, ::-2], np.s_[:, 2:3]])
@pytest.mark.parametrize("order", "CF")
def test_any_layout_gives_the_same_channels(view, order, backend):
    x = np.asarray(noise(8192, 5), order=order)[view]
    numbers = spectrum_of(sidelobe.from_array(x, rate=1), channel="all").array()
    assert_allclose(numbers[:, 1:], np.column_stack([densities(own, 256) for own in x.T]), rtol=1e-9)


@pytest.mark.parametrize("dtype", ["i2", "u1", "f4"])
@pytest.mark.parametrize("order", "CF")
def test_columns_may_be_i_and_q(dtype, order, backend):
    z = 100 * np.tile([1, -1j, -1, 1j], 1024) + 100 + 100j
    recording = sidelobe.from_array(
        np.column_stack([z.real, z.imag]).astype(dtype, order), "1M", iq=True, center=1e8
    )
    assert_array_equal(recording.read(), z)
    peaks = recording.run("spectrum", size=256, scale="amplitude", detrend="mean").tables["peaks"]
    assert peaks["frequency"][0] == pytest.approx(1e8 - 250e3, abs=1)


def test_an_array_is_read_in_place_and_anew_each_time(backend):
    x = noise(1 << 20, 2).astype(np.float32)
    tracemalloc.start()
    recording = sidelobe.from_array(x, rate=1)
    before = spectrum_of(recording, channel=1).array()[:, 1]
    assert tracemalloc.get_traced_memory()[1] < x.nbytes / 8
    tracemalloc.stop()
    x *= 2
    assert_allclose(spectrum_of(recording, channel=1).array()[:, 1], 4 * before, rtol=1e-12)


@pytest.mark.filterwarnings("ignore:.*counts from 0")
def test_a_name_that_is_a_number_is_no_index():
    recording = sidelobe.from_array(np.column_stack([TONE, 2 * TONE]), rate=RATE, names=["1", "2"])
    assert [recording[channel].index for channel in ("1", "2", 1, -2)] == [0, 1, 1, 0]
    for channel, peak in [("1", 0.5), (recording[1], 1)]:
        assert recording.read(channel).max() == pytest.approx(peak, rel=2e-3)
        assert recording.run("waveform", channel=channel)["rms"] == pytest.approx(peak / 2**0.5, rel=1e-5)


@pytest.mark.filterwarnings("ignore::sidelobe.SidelobeWarning")
@pytest.mark.parametrize("dtype", ["i1", "i2", "i4"])
def test_integers_at_their_rails_are_clipped(dtype):
    rails = np.iinfo(dtype)
    wave = np.round(rails.max * np.sin(2 * np.pi * 4999 * TIME))
    for drive, verdict in [(5, "inconclusive"), (1, "pass")]:
        recording = sidelobe.from_array(np.clip(drive * wave, rails.min, rails.max).astype(dtype), rate=RATE)
        for own in (recording, sidelobe.derive("a * a", {"a": recording[0]})):
            assert own.run("waveform", max={"rms": 1e30})["verdict"] == verdict


@pytest.mark.filterwarnings("ignore::sidelobe.SidelobeWarning")
@pytest.mark.parametrize(
    "expression", ["delay(a, 0.5)", "delay(a, 0.50001)", "resample(delay(lowpass(a, 2k), 0.5), 11025)"]
)
def test_a_delayed_channel_is_dead_where_its_source_was(expression):
    source = sidelobe.from_array(TONE * (TIME < 0.3), rate=RATE)
    delayed = sidelobe.derive(expression, {"a": source[0]})
    verdicts = [
        delayed.run("waveform", start=at, end=at + 0.1, max={"rms": 1})["verdict"] for at in (0.6, 0.85)
    ]
    assert verdicts == ["pass", "inconclusive"]


@pytest.mark.filterwarnings("ignore::sidelobe.SidelobeWarning")
@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_unsigned_integers_are_clipped_at_the_code_0(dtype):
    wave = np.sin(2 * np.pi * 313 * TIME)
    pulses = (wave > 0) * np.random.default_rng(1).normal(0.5, 0.01, len(wave))
    for shape, verdict in [
        (pulses, "pass"),
        (0.3 * wave + 0.2, "inconclusive"),
        (0.3 * wave + 0.3, "pass"),
        (wave > 0, "pass"),
    ]:
        codes = np.round(np.iinfo(dtype).max * np.clip(1.0 * shape, 0, 1)).astype(dtype)
        assert sidelobe.from_array(codes, rate=RATE).run("waveform", max={"rms": 1e9})["verdict"] == verdict


@pytest.mark.filterwarnings("ignore::sidelobe.SidelobeWarning")
@pytest.mark.parametrize("expression", ["bandpass(a, 990, 1004)", "butter_bandpass(a, 990, 1004, 2)"])
def test_clipping_counts_as_long_as_a_filter_rings(expression):
    time = np.arange(8 * RATE) / RATE
    wave = 8000 * np.sin(2 * np.pi * 997 * time) * np.where((time >= 1) & (time < 1.05), 8, 1)
    source = sidelobe.from_array(np.clip(wave, -32768, 32767).astype("i2"), rate=RATE)
    filtered = sidelobe.derive(expression, {"a": source[0]})
    verdicts = [
        filtered.run("waveform", start=at, end=at + 0.1, max={"rms": 1e9})["verdict"] for at in (1.051, 6)
    ]
    assert verdicts == ["inconclusive", "pass"]


@pytest.mark.filterwarnings("ignore::sidelobe.SidelobeWarning")
def test_an_overload_that_jumps_onto_a_rail_is_clipped_whatever_the_noise():
    for seed in range(20):
        wave = 10000 * np.sin(2 * np.pi * 3 * TIME) + np.random.default_rng(seed).normal(0, 30, RATE)
        wave[3000:3200] = 32767
        result = sidelobe.from_array(wave.astype("i2"), rate=RATE).run("waveform", max={"rms": 1e9})
        assert result["verdict"] == "inconclusive"


def test_a_result_survives_pickling():
    result = sidelobe.from_array(np.column_stack([TONE, 2 * TONE]), rate=RATE).run("spectrum", channel="all")
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
    assert (dict(copy), str(copy), copy.svg()) == (dict(result), str(result), result.svg())
    assert_array_equal(copy.channels[1].tables["spectrum"]["level"], result.array()[:, 2])


def test_masked_samples_are_missing():
    x = np.ma.masked_array(np.arange(4, dtype=np.int16), [0, 1, 0, 0])
    assert_array_equal(sidelobe.from_array(x).read(), [0, np.nan, 2, 3])


def test_a_derived_channel_outlives_its_inputs(backend):
    with sidelobe.from_array(np.column_stack([TONE, TONE / 2]), rate=RATE) as recording:
        half = sidelobe.derive("a - b", {"a": recording[0], "b": recording[1]}, unit="V")
    third = sidelobe.derive("highpass(x, 2k)", {"x": half[0]})
    del recording, half
    sidelobe.release_gpu()
    gc.collect()
    assert third[0].unit == "V"
    assert third.run("band", from_=2.5e3, to=4e3)["rms"] == pytest.approx(0.00025 / 2**0.5, rel=1e-3)


def test_a_map_and_a_matrix_have_their_axes():
    recording = sidelobe.from_array(np.column_stack([TONE, 2 * TONE]) + 1e-3 * noise(RATE, 2), rate=RATE)
    picture = recording.run("spectrogram", size=480, columns=10, scale="amplitude").tables["spectrogram"]
    assert_allclose(picture["time"], np.arange(0.05, 1, 0.1))
    assert_allclose(picture["values"][:, np.argmin(np.abs(picture["frequency"] - 1000))], 0.5, rtol=0.02)
    matrix = recording.run("cross", result="matrix", size=480).tables["matrix"]
    at_tone = matrix["values"][np.argmin(np.abs(matrix["frequency"] - 1000))]
    assert_allclose(at_tone / at_tone[0, 0], [[1, 2], [2, 4]], atol=1e-2)


def test_a_table_without_rows_has_its_columns():
    peaks = sidelobe.from_array(noise(RATE), rate=RATE).run("events").tables["events"]
    assert peaks["start_s"].shape == (0,)


def test_a_result_draws_itself_and_text_stays_text():
    name = "<script>&"
    result = sidelobe.from_array(TONE, rate=RATE, names=[name]).run("distortion")
    picture = ElementTree.fromstring(result._repr_svg_())
    assert picture.tag == "{http://www.w3.org/2000/svg}svg"
    assert name in "".join(picture.itertext())
    assert "<script>" not in result._repr_html_()
    assert "THD" in str(result)


def test_a_baseline_finds_a_new_tone(tmp_path):
    units = noise(6, RATE)
    sidelobe.learn_baseline([sidelobe.from_array(x, rate=RATE) for x in units[:5]], tmp_path / "good.json")
    result = sidelobe.from_array(units[5] + TONE, rate=RATE).run("deviation", baseline=tmp_path / "good.json")
    assert result["deviation_hz"] == pytest.approx(1000, abs=30)


def test_a_warning_points_at_the_caller():
    x = TONE.copy()
    x[20000:21000] = np.nan
    with pytest.warns(sidelobe.SidelobeWarning) as caught:
        result = sidelobe.from_array(x, rate=RATE).run("spectrum")
    assert [str(warning.message) for warning in caught] == [f"array: {text}" for text in result["warnings"]]
    assert caught[0].filename == __file__


def test_mistakes_name_their_cause(wav):
    recording = sidelobe.open(wav)
    with pytest.raises(OSError, match="absent.wav"):
        sidelobe.open(wav.with_name("absent.wav"))
    with pytest.raises(ValueError, match="sise"):
        recording.run("spectrum", sise=1024)
    with pytest.raises(ValueError, match="spectre"):
        recording.run("spectre")
    with pytest.raises(ValueError, match="shape"):
        sidelobe.from_array(np.zeros((2, 2, 2)))
    with pytest.raises(ValueError, match="calibrate"):
        sidelobe.open(wav, unit=["V", "g"])
    with pytest.raises(ValueError, match="zero byte"):
        sidelobe.open(f"{wav}\0.csv")
    with pytest.warns(sidelobe.SidelobeWarning, match="x.T"):
        sidelobe.from_array(np.zeros((2, 100)))
    recording.close()
    with pytest.raises(ValueError, match="closed"):
        recording.read()


def test_ctrl_c_stops_the_work(backend):
    # A shell starts its background jobs with Ctrl+C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    recording = sidelobe.from_array(noise(1 << 24), rate=RATE)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        # With a hop of one sample, this would take hours.
        recording.run("spectrum", size=1 << 18, overlap=1 - 2**-18, precision="double")
    deadline = time.monotonic() + 60
    while any(thread.name == "sidelobe" for thread in threading.enumerate()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert recording.run("spectrum", end=1)["backend"] == backend
