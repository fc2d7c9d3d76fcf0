package mlstrat.internal;

import java.beans.BeanInfo;
import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.SimpleBeanInfo;
import mlstrat.SplitOptions;

/**
 * Shows the {@link SplitOptions} in a component's dialog. Before Java 21, properties inherited from
 * an interface are overlooked. Java finds a subclass by its name, the component's plus BeanInfo.
 */
public abstract class SplitOptionsInfo extends SimpleBeanInfo {
  @Override
  public BeanInfo[] getAdditionalBeanInfo() {
    try {
      return new BeanInfo[] {
        Introspector.getBeanInfo(SplitOptions.class), Introspector.getBeanInfo(LabelTips.class)
      };
    } catch (IntrospectionException e) {
      throw new IllegalStateException(e);
    }
  }
}
