/**
 * A {@code DataSource} that obeys its caller's deadline. Start at {@link
 * dev.patience.jdbc.DeadlineDataSource}.
 */
// The classes behind it share one package so that none need be public. They fall into these groups.
//
// Getting a connection: a ConnectionSource for each kind of DataSource, which are DriverSource,
//   HikariSource, HandOffSource, CallerThreadSource and ObservedSource. Profile says how hard they
//   try.
// Connecting: Connector makes overlapping attempts, DialThrottle and DialLog watch them, and
//   ConnectFailure judges each failure. Address, Login and UrlDialer say where and as whom.
// Under a Hikari pool: HikariFeeder is the DataSource that the pool connects through, and Refill
//   keeps trying for its Waiters. HikariDialer, HikariStarter and HikariValidation do the rest.
// Statements: the Bounded classes wrap JDBC's interfaces, and the build writes their forwarding
//   methods. A Loan is one borrowed connection, with its Transaction. An Execution is one run of a
//   statement, with its Effect and its Cursor. A Watch stops a call at the deadline.
// Each driver's quirks: a Dialect bounds its handshake, and a Brake stops its statements.
// Each pool's quirks: a ForeignPool, which is also the Lender that a connection goes back to.
//   Evictions gives it the dead ones.
// Telling: SqlErrors, PoolTimeout, SourceReporter, HealthProbe, and JdbcUrlBudget for the audit.
package dev.patience.jdbc;
