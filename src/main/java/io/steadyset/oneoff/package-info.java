/** What StatefulSetChanges and VolumeMigrations share: taking turns, and ending as a Job does. */
@NullMarked
package io.steadyset.oneoff;

import org.jspecify.annotations.NullMarked;
