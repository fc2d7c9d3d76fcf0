package mlstrat.internal;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What a part's name says that it is for, as in Python's {@code roles.py}. */
enum Role {
  FOLD("fold"),
  TRAIN("train"),
  VALIDATION("val", "dev"),
  TEST("test"),
  UNSTATED;

  private static final int MOST_IN_A_HOLDOUT = 3;

  private final List<String> prefixes;

  Role(String... prefixes) {
    this.prefixes = List.of(prefixes);
  }

  static Role of(PartName name) {
    for (Role role : values()) {
      if (role.prefixes.stream().anyMatch(name.key::startsWith)) {
        return role;
      }
    }
    return UNSTATED;
  }

  static List<Role> ofAll(List<PartName> names) {
    List<Role> roles = names.stream().map(Role::of).collect(Collectors.toList());
    Set<Role> distinct = Set.copyOf(roles);
    // As test1 and test2, or device1 and device2.
    if (distinct.equals(Set.of(TEST)) || distinct.equals(Set.of(VALIDATION))) {
      return Collections.nCopies(roles.size(), UNSTATED);
    }
    return roles;
  }

  /** Whether each of these parts may be both trained on and tested on. */
  static boolean areFolds(List<Role> roles) {
    if (roles.contains(TRAIN) || roles.contains(TEST)) {
      return false;
    }
    return !roles.contains(VALIDATION) || roles.contains(FOLD) || roles.size() > MOST_IN_A_HOLDOUT;
  }

  /** Whether a hold-out of two parts trains on the second. */
  static boolean areTestThenTrain(Role first, Role second) {
    if (first == TRAIN || second == TEST) {
      return false;
    }
    return second == TRAIN || first == TEST || first == VALIDATION;
  }
}
