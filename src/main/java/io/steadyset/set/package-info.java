/** A StatefulSet as the engine sees it, and how it is read and planned for. */
@NullMarked
package io.steadyset.set;

import org.jspecify.annotations.NullMarked;
