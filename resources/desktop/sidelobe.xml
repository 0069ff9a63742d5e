<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sigmf">
    <comment>SigMF recording</comment>
    <icon name="sidelobe"/>
    <glob pattern="*.sigmf"/>
    <glob pattern="*.sigmf-meta"/>
    <glob pattern="*.sigmf-data"/>
  </mime-type>
  <mime-type type="application/x-iq-samples">
    <comment>Raw IQ recording</comment>
    <icon name="sidelobe"/>
    <glob pattern="*.cf32"/>
    <glob pattern="*.cfile"/>
    <glob pattern="*.complex"/>
    <glob pattern="*.cs16"/>
    <glob pattern="*.cs8"/>
    <glob pattern="*.cu8"/>
  </mime-type>
  <mime-type type="application/x-tdms">
    <comment>LabVIEW TDMS recording</comment>
    <glob pattern="*.tdms"/>
  </mime-type>
  <mime-type type="application/x-uff">
    <comment>Universal File Format data</comment>
    <glob pattern="*.uff"/>
    <glob pattern="*.unv"/>
  </mime-type>
  <mime-type type="application/x-oscilloscope-trace">
    <comment>Oscilloscope trace</comment>
    <glob pattern="*.isf"/>
    <glob pattern="*.trc"/>
    <glob pattern="*.wfm"/>
  </mime-type>
  <mime-type type="application/x-asam-mdf">
    <comment>ASAM MDF measurement</comment>
    <glob pattern="*.mf4"/>
  </mime-type>
  <mime-type type="application/x-european-data-format">
    <comment>EDF recording</comment>
    <glob pattern="*.edf"/>
  </mime-type>
  <mime-type type="application/x-comtrade">
    <comment>COMTRADE recording</comment>
    <glob pattern="*.cff"/>
  </mime-type>
  <mime-type type="application/x-midas-blue">
    <comment>Midas BLUE recording</comment>
    <glob pattern="*.blue"/>
  </mime-type>
  <mime-type type="application/x-numpy-data">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-matlab-data">
    <comment>MATLAB data</comment>
    <glob pattern="*.mat"/>
  </mime-type>
  <mime-type type="application/x-sidelobe-workspace">
    <comment>Sidelobe workspace</comment>
    <icon name="sidelobe"/>
    <glob pattern="*.sidelobe"/>
  </mime-type>
</mime-info>
