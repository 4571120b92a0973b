<?xml version="1.0"?>
<opencv_storage>
<camera_matrix type_id=