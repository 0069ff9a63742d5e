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
</mime-info>
