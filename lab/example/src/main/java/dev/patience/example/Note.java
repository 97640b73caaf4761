package dev.patience.example;

import javax.persistence.Entity;
import javax.persistence.GeneratedValue;
import javax.persistence.GenerationType;
import javax.persistence.Id;

/** A line of text in the database. */
@Entity
public class Note {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private long id;

  private String text = "";

  /** For JPA. */
  protected Note() {}

  Note(String text) {
    this.text = text;
  }

  public long getId() {
    return id;
  }

  public String getText() {
    return text;
  }
}
