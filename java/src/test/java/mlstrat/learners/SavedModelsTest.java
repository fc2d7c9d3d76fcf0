package mlstrat.learners;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.InputStream;
import mlstrat.bridge.Predictions;
import mlstrat.bridge.Trained;
import org.junit.jupiter.api.Test;
import weka.core.SerializationHelper;

class SavedModelsTest {
  /** Between them, they hold each class that 0.3.0 added to models. Never write them anew. */
  @Test
  void modelsOfTheThirdReleasePredictAsTheyDid() throws Exception {
    Object[] saved;
    try (InputStream stream = getClass().getResourceAsStream("/v3/models.ser")) {
      saved = SerializationHelper.readAll(stream);
    }
    assertEquals(6, saved.length);
    for (Object one : saved) {
      Object[] record = (Object[]) one;
      Trained model = Trained.load((byte[]) record[0], false).get();
      Predictions predictions = model.predict(Tables.awkward(10, 1)).get();
      assertArrayEquals((double[][]) record[1], predictions.confidences());
      assertArrayEquals((boolean[][]) record[2], predictions.bipartition());
    }
  }
}
