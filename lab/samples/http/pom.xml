<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sample</groupId>
    <artifactId>samples</artifactId>
    <version>1</version>
  </parent>
  <artifactId>http</artifactId>
  <description>The HTTP adapter, with only the JDK's client and server.</description>

  <dependencies>
    <dependency>
      <groupId>dev.patience</groupId>
      <artifactId>patience-http-adapter</artifactId>
      <version>${patience.version}</version>
    </dependency>
  </dependencies>
</project>
