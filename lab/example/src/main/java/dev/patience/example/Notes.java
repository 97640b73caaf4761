package dev.patience.example;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface Notes extends JpaRepository<Note, Long> {
  long countByText(String text);

  @Query(value = "select count(*) from note, pg_sleep(?1)", nativeQuery = true)
  long countSlowly(double seconds);
}
