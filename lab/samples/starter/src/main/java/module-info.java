open module sample {
  requires dev.patience;
  requires dev.patience.jdbc;
  requires java.sql;
  requires java.naming;
  requires org.hsqldb;
  requires spring.boot;
  requires spring.boot.autoconfigure;
  requires spring.context;
}
