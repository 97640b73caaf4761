module sample {
  requires com.zaxxer.hikari;
  requires dev.patience;
  requires dev.patience.jdbc;
  requires dev.patience.rig;
  requires java.sql;
  requires org.opentest4j;
}
