/** The kind StatefulSetChange. Start at {@link io.steadyset.change.ChangeReconciliation}. */
@NullMarked
package io.steadyset.change;

import org.jspecify.annotations.NullMarked;
