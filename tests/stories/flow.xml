<var name="n" value="0"/>

<block id="main">
  <call block="grade"/><call block="grade"/><call block="grade"/><call block="grade"/>
  <call block="detour"/>
  <say>back, after {visits(grade)} grades and {visits('far away')} detour</say>
  <call block="stop"/>
  <say>never</say>
</block>

<block id="grade">
  <set var="n" to="n + 1"/>
  <if test="n lt 3" once="true"><say>first</say></if>
  <!-- A comment does not break the chain. -->
  <elseif test="n == 2"><if test="false"/><else><say>second</say></else></elseif>
  <elseif test="n == 3"><return/></elseif>
  <else><say>last</say></else>
  <say once="true">only once</say>
</block>

<block id="detour"><goto block="far away"/><say>never</say></block>
<block id="far away"><say>a goto keeps the way back</say></block>
<block id="stop"><say exec="passthrough">exit ends every call</say><exit/></block>
