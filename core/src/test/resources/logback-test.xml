<configuration>
  <!-- Tests provoke warnings on purpose, and read them through their own appender. -->
  <root level="WARN"/>
</configuration>
