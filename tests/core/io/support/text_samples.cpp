#include "tests/core/io/support/samples.h"

#include <QString>

namespace sidelobe::testing {
namespace {

std::string utf16(const QString& text) {
    return "\xff\xfe" + std::string(reinterpret_cast<const char*>(text.utf16()), size_t(2 * text.size()));
}

/// One table, as different programs and people save it.
void addSpellings(std::vector<Sample>& samples) {
    const std::pair<const char*, std::string> spellings[] = {
        {"plain", "Time (s),U (V)\n0,1.5\n0.001,-2\n0.002,1234.5\n"},
        {"semicolons", "Time [s];U [V];\r\n0;1,5;\r\n0,001;-2;\r\n0,002;1.234,5;\r\n"},
        {"tabs and returns", "t/ms\tU/V\r0\t1,5\r1\t-2\r2\t1234,5"},
        {"spaces", "  Time (s)   U (V)\n  0.000   +1.5E0\n  0.001   -2.\n  0.002   1.2345D+3 \n"},
        {"comment header", "# made on Monday\n# time_us U(V)\n0 1.5\n1000 -2\n# pause\n2000 1234.5\n"},
        {"quotes", "\"Time (s)\",\"U\n(V)\"\n\"0\",\"1,5\"\n\"0,001\",\"-2\"\n\"0,002\",\"1234,5\"\n"},
        {"thousands", "Time (s),U (V)\n0,1.5\n0.001,\u22122\n0.002,\"1,234.5\"\n"},
        {"title", "Run 7 of 2024,\nGain,10\n,\nTime,U\n(ms),(V)\n\n0,1.5\n,\n\n1,-2\n2,1234.5\n\n"},
        {"doubled returns", "Time (s),U (V)\r\r\n0,1.5\r\r\n0.001,-2\r\r\n0.002,1234.5\r\r\n"},
        {"byte-order mark", "\xef\xbb\xbfTIME (MS),U (V)\n0,1.5\n1,-2\n2,1234.5\n" + std::string(9, '\0')},
        {"UTF-16", utf16("Time (ms)\tU (V)\r\n0\t1.5\r\n1\t-2\r\n2\t1234.5\r\n")},
        {"full width", "Time \uff08ms\uff09,U (V)\n0,\uff11\uff0e\uff15\n1,-2\n2,1234.5\n"},
        {"time last", ",label,U (V),time\n0,a,1.5,0\n1,\"b,c\",-2,0.001\n2,d,1234.5,0.002\n"},
        {"nanoseconds",
         "timestamp,U (V)\n1700000000000000001,1.5\n1700000000001000001,-2\n1700000000002000001,1234.5\n"},
        {"ISO", "When,U (V)\n2024-12-31T23:59:59.999Z,1.5\n2025-01-01T01:00:00+01:00,-2\n2025-01-01 "
                "00:00:00.001,1234.5\n"},
        {"date and time",
         "Date;Time;U "
         "(V)\n01.02.2024;23:59:59,999;1,5\n02.02.2024;00:00:00;-2\n02.02.2024;00:00:00,001;1234,5\n"},
        {"American", "Time,U (V)\n1/2/2024 11:59:59.999 PM,1.5\n1/3/2024 12:00:00 AM,-2\n1/3/2024 "
                     "12:00:00.001 AM,1234.5\n"},
        {"month's name",
         "Time,U (V)\n5-Jan-24 9:00:00.000,1.5\n5-Jan-24 9:00:00.001,-2\n5-Jan-24 9:00:00.002,1234.5\n"},
        {"midnight", "Time,U (V)\n23:59:59.999,1.5\n00:00:00.000,-2\n00:00:00.001,1234.5\n"},
        {"index", "X,U,Start,Increment,\nSequence,V,-3e-3,1e-3\n0,1.5,\n1,-2,\n2,1234.5,\n"},
        {"setting in the header", "U(V),t0 =-5e-3, tInc = 1e-3,\n1.5,,\n-2,,\n1234.5,,\n"},
        {"interval above", "Time interval :,1.0ms\n\nindex,U(V)\n1,1.5\n2,-2\n3,1234.5\n"},
        {"settings by column", "TraceName,U\nVUnit,V\nSampleRate,1000\nHUnit,s\n\n,1.5\n,-2\n,1234.5\n"},
        {"one column", "Sample rate: 1 kHz\nU (V)\n1,5\n-2\n1234,5\n"},
        {"beside", "Record Length,3,,0.000,1.5,\nSource,U,,0.001,-2,\nVertical Units,V,,0.002,1234.5,\n"},
        {"rate with spaced thousands", "Sample rate: 1 000 Hz\nU (V)\n1.5\n-2\n1234.5\n"},
        {"rate with a decimal comma", "Sample rate;1,000 kHz\nU (V)\n1,5\n-2\n1234,5\n"},
        {"rate among assignments", "# gain=2 fs_kHz=1 n=3\nU (V)\n1.5\n-2\n1234.5\n"},
        {"rate without a mark", "# Sample Rate 1000\nU (V)\n1.5\n-2\n1234.5\n"},
        {"rate below its name", "Sampling interval in ms\n1\nU (V)\n1.5\n-2\n1234.5\n"},
        {"unit before the interval", "Sample Interval,ms,1\nn,U (V)\n0,1.5\n1,-2\n2,1234.5\n"},
        {"interval as a clock", "Interval,00:00:00.001\nn,U (V)\n0,1.5\n1,-2\n2,1234.5\n"},
        {"unit of the axis", "Sample Interval,1000\nHorizontal Units,us\nn,U (V)\n0,1.5\n1,-2\n2,1234.5\n"},
        {"time in samples", "Sample rate: 1000 Hz\nTime,U (V)\n0,1.5\n1,-2\n2,1234.5\n"},
        {"time by the rate", "Sample rate: 1000 Hz\nTime,U (V)\n0,1.5\n1000,-2\n2000,1234.5\n"},
        {"since", "ms_since_start,U (V)\n0,1.5\n1,-2\n2,1234.5\n"},
        {"multiple of a unit", "Time (100 us),U (V)\n0,1.5\n10,-2\n20,1234.5\n"},
        {"spaced comment header", "# Time (ms) U (V)\n0,1.5\n1,-2\n2,1234.5\n"},
        {"doubled tab", "t/ms\t\tU/V\n0\t1.5\n1\t-2\n2\t1234.5\n"},
        {"empty first column", "dt\t0.001\nX_Value\tU (V)\n\t1.5\n\t-2\n\t1234.5\n"},
        {"one LabVIEW channel", "LabVIEW "
                                "Measurement\t\nY_Unit_Label\tV\t\nDelta_X\t0,001\t\nX_"
                                "Value\tU\tComment\n\t1,5\n\t-2,0\n\t1234,5\n"},
        {"indented column", "fs = 1000\nU (V)\n   1,5\n  -2,0\n1234,5\n"},
        {"duration", "Time,U (V)\n0 days 23:59:59.999,1.5\n1 days 00:00:00,-2\n1 days 00:00:00.001,1234.5\n"},
        {"microseconds after a colon",
         "Time,U (V)\n0:00:00:000000,1.5\n0:00:00:001000,-2\n0:00:00:002000,1234.5\n"},
        {"units in cells", "Time,U\n0 ms,1.5 V\n1 ms,-2V\n2 ms,1234.5 V\n"},
        {"prefixes in cells", "Time;U\n0 s;1500 mV\n1 ms;-2,0 V\n2000 \u00b5s;1,2345 kV\n"},
        {"column of units", "Time (ms),U,Unit\n0,1500,mV\n1,-2,V\n2,1.2345,kV\n"},
        {"labels in cells", "t:0ms,U:1.5V\nt:1ms,U:-2V\nt:2ms,U:1234.5V\n"},
        {"single quotes",
         "'Elapsed time','U'\n'hh:mm:ss.mmm','V'\n'0:00.000',1.5\n'0:00.001',-2\n'0:00.002',1234.5\n"},
        {"unit after in", "in s,U in V\n0,1.5\n1E-3,-2\n2E-3,1234.5\n"},
        {"LabChart", "Interval=\t0.001 s\nChannelTitle=\tU\nRange=\t10.000 "
                     "V\nUnitName=\tV\n0\t1.5\n0.001\t-2\n0.002\t1234.5\n"},
        {"time of the trace last",
         "TraceName,U\nVUnit,V\nSampleRate,1000\nTime,10:11:12.1\n,1.5\n,-2\n,1234.5\n"},
        {"BIOPAC",
         "a.acq\n1 msec/sample\n1 channels\nU\nV\nCH1\t\n3\t\n1.500000\t\n-2.000000\t\n1234.500000\t\n"},
        {"BIOPAC with time",
         "a.acq\n1 msec/sample\n1 "
         "channels\nU\nV\nmin\tCH1\t\n\t3\t\n0\t1.5\t\n1.66667E-05\t-2\t\n3.33333E-05\t1234.5\t\n"},
        {"BIOPAC with words",
         "a.acq\n1 msec/sample\n1 channels\nU\nV\nmilliSec,CH2,\n,3 samples,\n0,1.5,\n1,-2,\n2,1234.5,\n"},
        {"LabVIEW segments",
         "LabVIEW "
         "Measurement\t\nY_Unit_Label\tV\t\nX0\t0\t\nDelta_X\t0.001\t\nX_Value\tU\tComment\n\t1.5\n\t-"
         "2\n\t\nX0\t0.002\t\nDelta_X\t0.001\t\nX_Value\tU\tComment\n\t1234.5\n"},
        {"logger", "TOA5,station,CR1000\nTIMESTAMP,RECORD,U\nTS,RN,V\n,,Avg\n2024-01-01 00:00:00,7,1.5\n"
                   "2024-01-01 00:00:00.001,8,-2\n2024-01-01 00:00:00.002,9,1234.5\n"},
    };
    for (const auto& [name, text] : spellings)
        samples.push_back({std::string(name) + ".csv", text, "U [V] 1000 Hz: 1.5 -2 1234.5"});
}

/// Time in steps of a second.
void addClocks(std::vector<Sample>& samples) {
    const std::pair<const char*, const char*> clocks[] = {
        {"minutes and seconds", "Time (mm:ss),a\n59:59,1\n00:00,5\n00:01,3\n"},
        {"ctime",
         "Time,a\nTue Mar  5 23:59:59 2024,1\nWed Mar  6 00:00:00 2024,5\nWed Mar  6 00:00:01 2024,3\n"},
        {"digits only", "Time,a\n20240229235959,1\n20240301000000,5\n20240301000001,3\n"},
        {"dotted clock", "Aika;a\n5.3.2024 9.59.59;1\n5.3.2024 10.00.00;5\n5.3.2024 10.00.01;3\n"},
        {"dotted noon", "Time,a\n11:59:59 a.m.,1\n12:00:00 p.m.,5\n12:00:01 p.m.,3\n"},
        {"one name for two",
         "Timestamp a\n2024-03-05 10:00:00 1\n2024-03-05 10:00:01 5\n2024-03-05 10:00:02 3\n"}};
    for (const auto& [name, text] : clocks)
        samples.push_back({std::string(name) + ".csv", text, "a 1 Hz: 1 5 3"});
}

/// Each may mean something else, and gets a warning.
void addDoubts(std::vector<Sample>& samples) {
    std::string sensors = "sensor,a\n";
    std::string exponents = "a\n";
    std::string twos;
    for (int row = 0; row < 40; ++row) {
        sensors += row % 2 == 0 ? "left,2\n" : "right,2\n";
        exponents += "2.0e+00\n";
        twos += " 2";
    }
    samples.insert(
        samples.end(),
        {{"short clock.csv", "Time,a\n0:00,1\n0:01,5\n0:02,3\n", "a 0.01666667 Hz: 1 5 3", "--time-unit s"},
         {"day fractions.csv", "Time,a\n0.5,1\n0.500694444444,5\n0.501388888889,3\n", "a 1440 Hz: 1 5 3",
          "--time-unit d"},
         {"ticks.csv", "Time,a\n638452000000000000,1\n638452000000100000,5\n638452000000200000,3\n",
          "a 100 Hz: 1 5 3", "100 ns"},
         {"grouped rate.csv", "Abtastrate;48.000 Hz\na\n1,5\n-2\n", "a 48000 Hz: 1.5 -2", "groups thousands"},
         {"spectrum.csv", "Horizontal Units,Hz\nSample Interval,50\nTIME,a\n0,1\n50,5\n",
          "TIME: 0 50; a: 1 5", "over frequency"},
         {"overload.csv", "a\n1\n-9.9E+37\n9.91E+37\n2\n", "a: 1 nan nan 2", "2 cell(s) have no value"},
         {"short first row.csv", "a,b\n7\n1,5\n4,2\n3,3\n", "a: 7 1 4 3; b: nan 5 2 3", "too few cells"},
         {"rising x.csv", "x,y\n0,1\n0.5,5\n1,3\n", "y 2 Hz: 1 5 3", "--time-column none"},
         {"three axes.csv", "x,y,z\n0,1,4\n0.5,5,2\n1,3,6\n", "x: 0 0.5 1; y: 1 5 3; z: 4 2 6",
          "--time-column 0"},
         {"since boot.csv", "timestamp,a\n93847120000000,1\n93847125000000,5\n93847130000000,3\n",
          "a 200 Hz: 1 5 3", "nanoseconds"},
         {"column named unit.csv", "a,Unit,b\n1,V,4\n5,A,2\n3,V,6\n", "a [V]: 1 5 3; b: 4 2 6",
          "another unit"},
         {"skipped count.csv", "fs = 5\nindex,a\n0,1\n1,5\n2,3\n5,6\n6,2\n", "a 5 Hz: 1 5 3 4 5 6 2",
          "skips 2 number(s)"},
         {"other unit in a cell.csv", "U\n1,500 V\n-2,5000 V\n2 A\n0,5000 V\n", "U [V]: 1.5 -2.5 nan 0.5",
          "\"2 A\""},
         {"sensors in turn.csv", sensors, "a:" + twos, "take turns"},
         {"cut in a number.csv", exponents + "2.0", "a:" + twos, "cut short"}});
}

/// With the settings of two channels side by side.
std::string instekFile(const std::string& format, const std::string& more, const std::string& rows) {
    return "Format," + format +
           ",\nSource,CH1,Source,CH2,\nVertical Units,V,Vertical Units,A,\n"
           "Vertical Scale,5.000E-01,Vertical Scale,5.000E+00,\nHorizontal Units,S,Horizontal Units,S,\n"
           "Sampling Period,1.000E-03,Sampling Period,1.000E-03,\n" +
           more + "Waveform Data,,Waveform Data,\n" + rows;
}

void addInsteks(std::vector<Sample>& samples) {
    const std::string scaled = "CH1 [V] 1000 Hz: 0.5 -1 0.02; CH2 [A] 1000 Hz: 1 0 -5";
    const std::string counts = "25, ,5, ,\n-50, ,0, ,\n1, ,-25, ,\n";
    samples.insert(
        samples.end(),
        {{"Instek counts.csv", instekFile("1.0B", "", counts), scaled},
         {"Instek of 10 bits.csv",
          instekFile("2.0EP", "Data Bit,10,Data Bit,10,\n", "100,,20,,\n-200,,0,,\n4,,-100,,\n"), scaled},
         {"Instek detail.csv", instekFile("2.0E", "", "0,0.5,0,1,\n1e-3,-1,1e-3,0,\n2e-3,0.02,2e-3,-5,\n"),
          scaled},
         {"Instek unknown.csv", instekFile("9.0", "", counts),
          "CH1 [counts] 1000 Hz: 25 -50 1; CH2 [counts] 1000 Hz: 5 0 -25", "--gain"}});
}

void addTitles(std::vector<Sample>& samples) {
    samples.insert(samples.end(),
                   {{"long title.csv", "Pump 3 at full load, Monday\n1.5\n-2\n", "Channel 0: 1.5 -2"},
                    {"title set apart.csv", "Pump 3 (morning)\n\n1.5\n-2\n", "Channel 0: 1.5 -2"},
                    {"title and unit.csv", "Vibration test\nmV\n1.5\n-2\n", "Channel 0 [mV]: 1.5 -2"},
                    {"title as a comment.csv", "# recorded 2024-03-05\n1.5\n-2\n", "Channel 0: 1.5 -2"},
                    {"name of three words.csv", "Left front wheel\n1.5\n-2\n", "Left front wheel: 1.5 -2"},
                    {"long name with a unit.csv", "Test voltage at the left coil (V)\n1.5\n-2\n",
                     "Test voltage at the left coil [V]: 1.5 -2"}});
}

void addTables(std::vector<Sample>& samples) {
    const std::string timed = "t (s),a\n0,1\n1,5\n2,3\n";
    const std::string plain = "a,b\n1,5\n4,2\n3,3\n";
    const std::string first = "a 1 Hz: 1 5 3; ";
    const std::string two = "has 2 tables";
    std::string rows;
    std::string values;
    for (int row = 0; row < 10; ++row) {
        rows += row % 2 == 0 ? "0.5,1.5\n" : "-1.5,1.5\n";
        values += row % 2 == 0 ? " 0.5" : " -1.5";
    }
    const std::string tenRows = "a:" + values + "; b: 1.5 1.5 1.5 1.5 1.5 1.5 1.5 1.5 1.5 1.5";
    samples.insert(
        samples.end(),
        {{"other names below.csv", timed + "\nt (ms),b,c\n0,4,7\n1,2,8\n",
          first + "b (table 2) 1000 Hz: 4 2; c (table 2) 1000 Hz: 7 8", two},
         {"same names below.csv", timed + timed, first + "a (table 2) 1 Hz: 1 5 3", two},
         {"time starts again.csv", timed + "Step: R=2K\n0,4\n1,2\n2,6\n", first + "a (table 2) 1 Hz: 4 2 6",
          two},
         {"time runs on.csv", timed + "t (s),a\n3,4\nlink lost, retrying\n4,2\n", "a 1 Hz: 1 5 3 4 2",
          "line(s) of text"},
         {"no time below.csv", plain + "c,d\n7,8\n6,9\n",
          "a: 1 4 3; b: 5 2 3; c (table 2): 7 6; d (table 2): 8 9", two},
         {"runs.csv", "fs = 5\nRun,1\n" + plain + "Run,2\n" + plain,
          "a 5 Hz: 1 4 3; b 5 Hz: 5 2 3; a (table 2) 5 Hz: 1 4 3; b (table 2) 5 Hz: 5 2 3", two},
         {"word beside a label.csv", "id,a\np,1\nq,5\nr,clipped\ns,3\nt,2\n", "a: 1 5 nan 3 2",
          "could not be read"},
         {"fewer units below.csv", "a,b,U,Unit\n4,2,1.5,V\n1,3,2.5,V\n\na ,b,U,Unit\n5,1,1.5,7\n2,6,2.5,3\n",
          "a: 4 1; b: 2 3; U [V]: 1.5 2.5; a (table 2): 5 2; b (table 2): 1 6; U (table 2) [V]: 1.5 2.5; "
          "Unit (table 2): 7 3",
          two},
         {"columns below.csv", "U\n1\n5\n\nI\n4\n2\n", "U: 1 5; I (table 2): 4 2", two},
         {"summary above.csv", "Min,Max\n-1.5,1.5\n\na,b\n" + rows, tenRows, "stand above the table"},
         {"summary below.csv", "a,b\n" + rows + "\nMin,Max\n-1.5,1.5\n", tenRows, "--skip-rows 11"},
         {"counts above.csv", "a,b\n10,10\n" + rows, tenRows, "gives the number of rows"}});
}

} // namespace

std::vector<Sample> textSamples() {
    std::string row;
    for (int repeat = 0; repeat < 20; ++repeat)
        row += "1.5,2,";
    std::string column = row.substr(0, row.size() - 1);
    std::replace(column.begin(), column.end(), ',', ' ');
    std::vector<Sample> samples{
        {"no header.csv", "0,5\n0.5,7\n1,6\n", "Channel 0 2 Hz: 5 7 6"},
        {"no time.csv", "x,y\n0.3,5\n0.1,7\n0.2,6\n", "x: 0.3 0.1 0.2; y: 5 7 6"},
        {"minus one.csv", "-1\n58\n3\n", "Channel 0: -1 58 3"},
        {"padded integers.csv", "t (ms),a\n000,007\n001,012\n", "a 1000 Hz: 7 12"},
        {"fractions.csv", "0,05\n1,5\n", "Channel 0: 0.05 1.5"},
        {"letters.csv", "Test,Bench 2,Monday\nA,B,C\n1,2,3\n", "A: 1; B: 2; C: 3"},
        {"other units.csv", "Force,Pressure\nlbf,psi\n1.5,2\n", "Force [lbf]: 1.5; Pressure [psi]: 2"},
        {"nodes.csv", "V(a),I(R1),I(mA)\n1,2,3\n", "V(a): 1; I(R1): 2; I [mA]: 3"},
        {"other rates.csv", "Sensor: heart rate = 72\nRate 1,Rate 2\n1.5,2\n", "Rate 1: 1.5; Rate 2: 2"},
        {"row vector.csv", row, "Channel 0: " + column},
        {"empty cells.csv", "t,a,b\n0,,5\n1e-1,2,\n2e-1,n/a,6\n", "a 10 Hz: nan 2 nan; b 10 Hz: 5 nan 6",
         "3 cell(s) have no value"},
        {"only the count.csv", "index,a\n0,1\n1,5\n2,\n3,3\n4,2\n", "a: 1 5 nan 3 2", "no value"},
        {"first is missing.csv", "NaN\n1\n2\n", "Channel 0: nan 1 2", "no value"},
        {"first is text.csv", "t (s),a\n0,warm\n1,2\n2,3\n", "a 1 Hz: nan 2 3", "line 2: \"warm\""},
        {"text in one column.csv", "a\n1\n2\nERR\n3\n4\n", "a: 1 2 nan 3 4", "line 4: \"ERR\""},
        {"short between spaces.csv", "a b\n1 5\n2 4\n7\n0 6\n3 1\n", "a: 1 2 nan 0 3; b: 5 4 nan 6 1",
         "too few cells"},
        {"money in cells.csv", "a,b\n1,$5\n4,$2\n", "a: 1 4", "not plain numbers"},
        {"totals.csv", "a,b\n1,5\n4,2\n3,3\nSum,10\n", "a: 1 4 3; b: 5 2 3", "below the last row"},
        {"header again.csv", "a,b\n1,5\n4,2\na,b\n3,3\n2,0\n", "a: 1 4 3 2; b: 5 2 3 0", "repeat the header"},
        {"empty row.csv", "a\n1\n\n2\n", "a: 1 2", "--empty-rows missing"},
        {"gap.csv", "t (s),a\n0,1\n1,2\n2,3\n7,8\n8,9\n", "a 1 Hz: 1 2 3 4 5 6 7 8 9",
         "1 gap(s), where 4 s are missing"},
        {"newest first.csv", "time (s),a\n2,1\n1,5\n0,3\n", "a 1 Hz: 3 5 1"},
        {"spreadsheet days.csv", "Time,a\n45355.5,1\n45355.5416666667,5\n45355.5833333333,3\n",
         "a 0.0002777778 Hz: 1 5 3", "days since 1900"},
        {"latin1.csv",
         "T (\xb0"
         "C)\n1\n2\n",
         "T [\ufffdC]: 1 2", "--encoding"},
        {"two clocks.csv", "Time (s),a,Time (s),b\n0,1,0,4\n1,5,2,3\n2,3,,\n",
         "a 1 Hz: 1 5 3; b 0.5 Hz: 4 3"},
        {"labview.csv",
         "LabVIEW Measurement\t\nDecimal_Separator\t,\n***End_of_Header***\t\n\t\nChannels\t2\t\t\n"
         "Y_Unit_Label\tN\tg\t\nDelta_X\t0,001\t0,002\t\n***End_of_Header***\t\t\t\n"
         "X_Value\tForce (in)\tOut\tComment\n\t1,5\t4\tstart\n\t2\t5\n\t3\t\n",
         "Force (in) [N] 1000 Hz: 1.5 2 3; Out [g] 500 Hz: 4 5"},
    };
    addSpellings(samples);
    addClocks(samples);
    addDoubts(samples);
    addInsteks(samples);
    addTitles(samples);
    addTables(samples);
    return samples;
}

} // namespace sidelobe::testing
