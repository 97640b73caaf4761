module sample {
  requires dev.patience;
  requires dev.patience.jdbc;
  requires java.sql;
  requires java.naming;
  requires org.hsqldb;
}
