<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.patience</groupId>
    <artifactId>patience-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>patience-lab</artifactId>
  <description>The test rig, the demo and the benchmarks. Never installed or published.</description>
  <packaging>pom</packaging>

  <modules>
    <module>rig</module>
    <module>demo</module>
    <module>example</module>
    <module>benchmarks</module>
    <module>soak</module>
    <module>frameworks</module>
    <module>manual</module>
    <module>structure</module>
  </modules>

  <properties>
    <module.name>dev.patience.lab</module.name>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
              <include>samples/*/src/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
