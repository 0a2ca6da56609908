/** The admission webhook: it holds immutable fields back on labelled StatefulSets, and refuses what is bound to fail. */
@NullMarked
package io.steadyset.webhook;

import org.jspecify.annotations.NullMarked;
