/** What every operation takes and returns. The operations are in the packages below, and none has a client or a clock. */
@NullMarked
package io.steadyset.operation;

import org.jspecify.annotations.NullMarked;
