package dev.patience.example;

import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class NoteController {
  private final Notes notes;

  NoteController(Notes notes) {
    this.notes = notes;
  }

  @GetMapping("/notes/first")
  ResponseEntity<Note> first() {
    return ResponseEntity.of(notes.findById(1L));
  }

  @PostMapping("/notes")
  Note add(@RequestParam("text") String text) {
    return notes.save(new Note(text));
  }

  /** Takes as long as it is told to, so that it can outlast the budget. */
  @GetMapping("/report")
  long report(@RequestParam("seconds") double seconds) {
    return notes.countSlowly(seconds);
  }
}
