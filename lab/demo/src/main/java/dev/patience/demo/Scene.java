package dev.patience.demo;

/** The parts of the demo, in their default order. Each stands alone. */
enum Scene {
  INCIDENT {
    @Override
    void play(Stage stage) throws Exception {
      new IncidentScene(stage).play();
    }
  },
  CHAINS {
    @Override
    void play(Stage stage) throws Exception {
      new ChainsScene(stage).play();
    }
  },
  FAULTS {
    @Override
    void play(Stage stage) throws Exception {
      new FaultsScene(stage).play();
    }
  },
  WARM {
    @Override
    void play(Stage stage) throws Exception {
      new WarmScene(stage).play();
    }
  };

  abstract void play(Stage stage) throws Exception;
}
