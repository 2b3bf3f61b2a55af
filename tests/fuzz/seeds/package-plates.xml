<?xml version="1.0"?>
<?xml-model href="package_format3.xsd"?>
<package format="3">
  <!-- Its folder has another name. -->
  <name> plates </name>
  <version>1.0.0</version>
  <description><![CDATA[Plates]]> &amp; more</description>
  <export><build_type>ament_cmake</build_type></export>
</package>
