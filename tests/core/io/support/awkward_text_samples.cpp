#include "tests/core/io/support/samples.h"

namespace sidelobe::testing {

std::vector<Sample> awkwardTextSamples() {
    using namespace std::string_literals;
    const std::string timed = "U [V] 1 Hz: 1 5 3";
    return {
        {"zero bytes.csv", "Time\tU\r\n\0s\tV\r\n\0"s + "0\t1\0\r\n\0\0\0"s + "1\t5\r\n2\t3\r\n", timed},
        {"dirty stamp.csv", "Time (s),U (V)\nabout 0.0,7\n1.0,1\n2.0,5\n3.0,3\n", timed,
         "line 2: \"about 0.0,7\""},
        {"word for a stamp.csv", "Time (s),U (V)\nstart,7\n1,1\n2,5\n3,3\n", timed, "line 2: \"start,7\""},
        {"dirty first value.csv", "a,b\n?1.5,7\n2,1\n1,5\n4,3\n", "a: nan 2 1 4; b: 7 1 5 3", "line 2"},
        {"line break in a remark.csv", "t (s),Note,U (V)\n0,ok,1\n1,\"a \"\"door\"\"\n7,8\",5\n2,ok,3\n",
         timed},
        {"line breaks around a remark.csv", "t (s),Note,U (V)\n0,ok,1\n1,\"\ndoor\n\",5\n2,ok,3\n", timed},
        {"dirty stamp, no names.csv", "about 0,7\n0.5,1\n1.0,5\n1.5,3\n", "Channel 0 2 Hz: 1 5 3", "line 1"},
        {"power cut.csv", "t (s),U (V)\n0,1\n1,5\n2,0." + std::string(512, '\0') + "3,7\n3,2\n",
         "U [V] 1 Hz: 1 5 nan 2", "line 4"},
        {"names in two rows.csv", "Time,Acc,Acc,Mic\n,X,Y,\ns,g,g,Pa\n0,1,2,3\n1,4,5,6\n",
         "X [g] 1 Hz: 1 4; Y [g] 1 Hz: 2 5; Mic [Pa] 1 Hz: 3 6"},
        {"ditto.csv", "t (s),U (V),Note\n0,1,on\n1,5,\"\n2,3,\"\n", timed},
        {"header beside settings.csv",
         "Record Length,3,,Source,U\nSample Interval,CH1:1,,Second,V\nVertical "
         "Units,CH1:V,,0,1\n,,,1,5\n,,,2,3\n",
         timed},
        {"two rows of names.csv", ",Left,,Right,\nt (s),x,y,x,y\n0,1,2,3,4\n1,5,6,7,8\n",
         "Left x 1 Hz: 1 5; Left y 1 Hz: 2 6; Right x 1 Hz: 3 7; Right y 1 Hz: 4 8"},
        {"Vicon.csv",
         "Devices\n2000\n,,EMG,\nFrame,Sub Frame,A,B\n,,V,mV\n1,0,1,4\n1,1,5,2\n2,0,3,6\n2,1,2,1\n3,0,7,8\n",
         "EMG A [V] 2000 Hz: 1 5 3 2 7; EMG B [mV] 2000 Hz: 4 2 6 1 8"},
        {"blocks.csv",
         "Horizontal Units,s\nVertical Units,None,,Vertical "
         "Units,bar\n\nTIME,D1,D0,,TIME,P\n0,1,0,,0,4\n1,0,1,,0.5,2\n2,1,1,,1,6\n",
         "D1 1 Hz: 1 0 1; D0 1 Hz: 0 1 1; P [bar] 2 Hz: 4 2 6"},
        {"I and Q in turn.csv",
         "Vertical Units,V\nIQ_centerFrequency,1e6\n\nTIME,R\n0,1\n0.25,5\n0.5,3\n0.75,2\n",
         "R [V] 2 Hz at 1000000: 1 5 3 2"},
        {"slower sensor.csv", "t (s),a,b\n0,1,7\n1,5,\n2,3,4\n3,2,\n4,1,9\n5,5,\n6,3,8\n7,2,\n8,1,6\n",
         "a 1 Hz: 1 5 3 2 1 5 3 2 1; b 0.5 Hz: 7 4 9 8 6"},
        {"both marks.csv", "t (s);U\n0;0.5\n1;1,303\n2;0,25\n3;2.125\n4;0.75\n",
         "U 1 Hz: 0.5 1.303 0.25 2.125 0.75"},
        {"numbers for names.csv", "Time (0.5 s),100,200\n0,1,4\n1,5,2\n2,3,6\n",
         "100 2 Hz: 1 5 3; 200 2 Hz: 4 2 6"},
        {"long header.dat", "# " + std::string(900, 'a') + "\n0.0 1\n0.5 5\n1.0 3\n1.5 2\n2.0 4\n",
         "Channel 0 2 Hz: 1 5 3 2 4"},
        {"decimal hours.csv", "Time (decimal hours),U\n0,1\n0.5,5\n1,3\n", "U 0.0005555556 Hz: 1 5 3"},
        {"weeks.csv", "Time (weeks),U\n0,1\n1,5\n2,3\n", "U 1.653439e-06 Hz: 1 5 3"},
        {"siemens.csv", "Skin (uS),a\n1,4\n2,2\n4,6\n9,3\n", "Skin [uS]: 1 2 4 9; a: 4 2 6 3"},
        {"CASSY.csv", "DEF=\"Zeit\" t / s\t\"U\" U_B1 / V\n0\t1\n1\t5\n2\t3\n", timed}};
}

} // namespace sidelobe::testing
