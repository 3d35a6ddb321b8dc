"""The DWARF constants that LLVM knows by name, without their prefixes."""

TAGS = """
    access_declaration ALTIUM_circ_type ALTIUM_mwa_circ_type ALTIUM_rev_carry_type ALTIUM_rom APPLE_property
    array_type atomic_type base_type BORLAND_Delphi_dynamic_array BORLAND_Delphi_set BORLAND_Delphi_string
    BORLAND_Delphi_variant BORLAND_property call_site call_site_parameter catch_block class_template class_type
    coarray_type common_block common_inclusion compile_unit condition const_type constant dwarf_procedure
    dynamic_type entry_point enumeration_type enumerator file_type formal_parameter format_label friend
    function_template generic_subrange GHS_namespace GHS_template_templ_param GHS_using_declaration
    GHS_using_namespace GNU_BINCL GNU_call_site GNU_call_site_parameter GNU_EINCL GNU_formal_parameter_pack
    GNU_template_parameter_pack GNU_template_template_param immutable_type imported_declaration imported_module
    imported_unit inheritance inlined_subroutine interface_type label lexical_block LLVM_annotation
    LLVM_ptrauth_type member MIPS_loop module namelist namelist_item namespace null packed_type partial_unit
    PGI_interface_block PGI_kanji_type pointer_type ptr_to_member_type reference_type restrict_type
    rvalue_reference_type set_type shared_type skeleton_unit string_type structure_type subprogram subrange_type
    subroutine_type SUN_class_template SUN_codeflags SUN_dtor SUN_dtor_info SUN_f90_interface
    SUN_fortran_vax_structure SUN_function_template SUN_hi SUN_indirect_inheritance SUN_memop_info
    SUN_omp_child_func SUN_rtti_descriptor SUN_struct_template SUN_union_template template_alias
    template_type_parameter template_value_parameter thrown_type try_block type_unit typedef union_type
    unspecified_parameters unspecified_type UPC_relaxed UPC_shared_type UPC_strict_type variable variant
    variant_part volatile_type with_stmt
"""
ENCODINGS = """
    address ASCII boolean complex_float decimal_float edited float HP_complex_float HP_complex_float128 HP_float128
    HP_floathpintel HP_imaginary_float128 HP_imaginary_float90 imaginary_float numeric_string packed_decimal signed
    signed_char signed_fixed UCS unsigned unsigned_char unsigned_fixed UTF
"""
LANGUAGES = """
    Ada2005 Ada2012 Ada83 Ada95 Assembly BLISS BORLAND_Delphi C C11 C17 C89 C99 C_plus_plus C_plus_plus_03
    C_plus_plus_11 C_plus_plus_14 C_plus_plus_17 C_plus_plus_20 C_sharp Cobol74 Cobol85 CPP_for_OpenCL Crystal D
    Dylan Fortran03 Fortran08 Fortran18 Fortran77 Fortran90 Fortran95 GLSL GLSL_ES Go GOOGLE_RenderScript Haskell
    HIP HLSL Hylo Java Julia Kotlin Metal Mips_Assembler Modula2 Modula3 Mojo Move ObjC ObjC_plus_plus OCaml OpenCL
    OpenCL_CPP Pascal83 PLI Python RenderScript Ruby Rust Swift SYCL UPC Zig
"""
CALLING_CONVENTIONS = """
    BORLAND_fastcall BORLAND_msfastcall BORLAND_msreturn BORLAND_pascal BORLAND_safecall BORLAND_stdcall
    BORLAND_thiscall GDB_IBM_OpenCL GNU_borland_fastcall_i386 GNU_renesas_sh LLVM_AAPCS LLVM_AAPCS_VFP
    LLVM_DeviceKernel LLVM_IntelOclBicc LLVM_M68kRTD LLVM_PreserveAll LLVM_PreserveMost LLVM_PreserveNone
    LLVM_RISCVVectorCall LLVM_RISCVVLSCall LLVM_SpirFunction LLVM_Swift LLVM_SwiftTail LLVM_vectorcall LLVM_Win64
    LLVM_X86_64SysV LLVM_X86RegCall nocall normal pass_by_reference pass_by_value program
"""
OPERATIONS = """
    abs addr addrx and APPLE_uninit bit_piece bra bregx call2 call4 call_frame_cfa call_ref const1s const1u const2s
    const2u const4s const4u const8s const8u const_type consts constu constx convert deref deref_size deref_type div
    drop dup entry_value eq fbreg form_tls_address ge GNU_addr_index GNU_const_index GNU_entry_value
    GNU_implicit_pointer GNU_push_tls_address gt HP_fltconst4 HP_fltconst8 HP_is_value HP_mod_range HP_tls
    HP_unmod_range implicit_pointer implicit_value INTEL_bit_piece le LLVM_arg LLVM_convert LLVM_entry_value
    LLVM_extract_bits_sext LLVM_extract_bits_zext LLVM_fragment LLVM_implicit_pointer LLVM_tag_offset LLVM_user lt
    minus mod mul ne neg nop not or over PGI_omp_thread_num pick piece plus plus_uconst push_object_address
    regval_type regx reinterpret rot shl shr shra skip stack_value swap WASM_location WASM_location_int xderef
    xderef_size xderef_type xor
""" + " ".join(f"{kind}{number}" for kind in ("lit", "reg", "breg") for number in range(32))
LANGUAGE_NAMES = """
    Ada Algol68 Assembly BLISS C C_plus_plus C_sharp Cobol CPP_for_OpenCL Crystal D Dylan Elixir Erlang Fortran Gleam
    GLSL GLSL_ES Go Haskell HIP HLSL Hylo Java Julia Kotlin Metal Modula2 Modula3 Mojo Move Nim ObjC ObjC_plus_plus
    OCaml Odin OpenCL_C OpenCL_CPP P4 Pascal PLI Python RenderScript Roc Ruby Rust Swift SYCL UPC V Zig
"""
LANGUAGE_DIALECTS = "simt tile"

TRUNK_TAGS = "property property_getter property_setter property_stored"
TRUNK_LANGUAGES = "Algol68 C23 C_plus_plus_23 Elixir Erlang Fortran23 Gleam Nim Odin P4 Roc V"
